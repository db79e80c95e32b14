"""Time and memory, with the models already downloaded and converted: python -m benchmarks.speed [PART...]"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from benchmarks import baselines, large, photo_sets
from tdi_core import Workspace, bundle
from tdi_core.settings import Settings

Row = tuple[str, float, float]  # what, seconds, peak gigabytes
BOROBUDUR = photo_sets.PHOTOS.parent / "reviews" / "exports" / "Borobudur.csv"
DESTINATION = photo_sets.CACHE / "destination.db"


def command(workspace: Path, *steps: list[str | Path]) -> tuple[float, float]:
    """Seconds and peak gigabytes of `tdi` commands, run one after another."""
    began, peak = time.perf_counter(), 0
    for arguments in steps:
        process = subprocess.Popen(
            [Path(sys.executable).with_name("tdi"), "-w", workspace, *arguments], stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, arguments
        peak = max(peak, usage.ru_maxrss)
    return time.perf_counter() - began, peak * 1024 / 1e9


def seconds(work: Callable[[], object], times: int = 1) -> tuple[float, float]:
    """The median."""
    taken = []
    for _ in range(times):
        began = time.perf_counter()
        work()
        taken.append(time.perf_counter() - began)
    return statistics.median(taken), np.nan


def destination() -> Iterator[Row]:
    DESTINATION.unlink(missing_ok=True)
    yield (
        "indonesia: import and build",
        *command(DESTINATION, ["import", photo_sets.PHOTOS / "indonesia"], ["build"]),
    )
    yield "Borobudur.csv: import and build", *command(DESTINATION, ["import", BOROBUDUR], ["build"])
    for arguments in (["build"], ["--help"], ["status"], ["classify", photo_sets.files("vietnam")[0]]):
        yield f"tdi {arguments[0]}", *command(DESTINATION, arguments)


def training() -> Iterator[Row]:
    """On a copy of the workspace that `destination` leaves."""
    with tempfile.TemporaryDirectory() as folder:
        yield "tdi train retrieval", *command(Path(shutil.copy(DESTINATION, folder)), ["train", "retrieval"])


def queries() -> Iterator[Row]:
    """On the workspace that `destination` leaves, and on a synthetic enlargement of it."""
    with tempfile.TemporaryDirectory() as folder:
        for size, places in (("1,500 photos", 0), ("100,000 photos", 197)):
            workspace = large.enlarge(Workspace(DESTINATION), Path(folder, f"{places}.db"), places, 500, 1000)
            for name, taken, peak in _queries(workspace):
                yield f"{size}: {name}", taken, peak


def _queries(workspace: Workspace) -> Iterator[Row]:
    from streamlit import config
    from streamlit.testing.v1 import AppTest

    known, unknown = photo_sets.files("indonesia")[0], photo_sets.files("vietnam")[0]
    finder = workspace.finder()
    like = finder.search("temple")[0].hash
    yield "search in words", *seconds(lambda: finder.search("a bridge at sunset"), 9)
    yield "more like this", *seconds(lambda: finder.search(like=like), 9)
    yield "search by a known photo", *seconds(lambda: finder.search(photo=known), 9)
    yield "classify an unknown photo", *seconds(lambda: finder.classify(unknown), 9)

    def edit() -> None:
        with workspace.curate("Borobudur") as curator:
            curator.create("Picked", workspace_photos[:3])
        workspace.export("categories")
        workspace.finder().classify(known)

    workspace_photos = workspace.export("photos").query("attraction == 'Borobudur'").hash
    yield "an edit, new shares and a new answer", *seconds(edit)
    os.environ["TDI_WORKSPACE"] = str(workspace.path)
    config.set_option("server.address", "127.0.0.1")
    for page in ("overview", "attraction", "compare", "topics", "reviews"):
        app = AppTest.from_file(bundle.APP, default_timeout=120).switch_page(f"pages/{page}.py")
        yield f"{page} page, first", *seconds(app.run)
        yield f"{page} page, again", *seconds(app.run, 3)
        assert not app.exception


def peers() -> Iterator[Row]:
    """On `qutub` as one attraction. The peers' import times are left out, and ours are not."""
    import bertopic  # noqa: F401
    import torch
    from transformers import CLIPVisionConfig, CLIPVisionModelWithProjection

    photos = photo_sets.files("qutub")
    with tempfile.TemporaryDirectory() as folder:
        path, add = Path(folder, "tdi.db"), ["import", photo_sets.PHOTOS / "qutub", "--attraction", "Qutub"]
        first, _ = command(path, add, ["build", "--until", "categories"])  # its peak would include ours here
        yield "ours: named categories", first, np.nan
        yield "ours: the complete analysis", first + command(path, ["build"])[0], np.nan

    clip = CLIPVisionModelWithProjection(CLIPVisionConfig()).eval()  # ViT-B/32, untrained
    real_vectors = baselines.vectors(photos, Settings().annotation)

    def bertopic_route() -> None:
        for at in range(0, len(photos), 32):
            pixels = np.stack(
                [Image.open(photo).convert("RGB").resize((224, 224)) for photo in photos[at : at + 32]]
            )
            with torch.inference_mode():
                clip(torch.from_numpy(pixels).permute(0, 3, 1, 2) / 255)
        baselines.bertopic_clusters(real_vectors)

    yield "BERTopic's image route", *seconds(bertopic_route)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (destination, training, queries, peers)}
    photo_sets.CACHE.mkdir(parents=True, exist_ok=True)
    for part in sys.argv[1:] or parts:
        photo_sets.show(pd.DataFrame(parts[part](), columns=["what", "seconds", "peak GB"]))
