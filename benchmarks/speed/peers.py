"""TDI beside BERTopic's image route and the first paper's recipe, all from the same JPEGs.

The peers' times leave out importing their libraries and loading their networks. Ours include both.
"""

import multiprocessing
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from benchmarks import baselines, photo_sets
from benchmarks.speed.timing import ROUNDS, Row, command, median, seconds
from tdi_core.settings import Settings
from tdi_core.vectors import unit

BATCH = 32  # BERTopic's default
CAMERA = (4000, 3000)


def qutub() -> Iterator[Row]:
    photos = photo_sets.files("qutub")
    yield from _race(photo_sets.PHOTOS / "qutub", photos, photos)


def twelve_megapixels() -> Iterator[Row]:
    """Every third photo of `qutub`, enlarged, with grain that makes its file as large as a camera's."""
    originals = photo_sets.files("qutub")[::3]
    grain = Image.effect_noise(CAMERA, 64).convert("RGB")
    with tempfile.TemporaryDirectory() as folder:
        photos = [Path(folder, f"{number}.jpg") for number in range(len(originals))]
        for original, photo in zip(originals, photos, strict=True):
            Image.blend(Image.open(original).convert("RGB").resize(CAMERA), grain, 0.08).save(
                photo, quality=92
            )
        yield from _race(Path(folder), photos, originals)


def _race(folder: Path, photos: list[Path], originals: list[Path]) -> Iterator[Row]:
    """Each one's median round. They take turns, so that a slow spell of the computer hits all alike."""
    real_vectors = _in_new_process(baselines.vectors, originals, Settings().annotation)
    rounds = [
        (
            _ours("TDI: named categories", folder, "--until", "categories"),
            _ours("TDI: the complete analysis", folder),
            Row("BERTopic's image route", _in_new_process(_bertopic, photos, real_vectors)),
            Row("The paper's recipe", _in_new_process(_paper, photos)),
        )
        for _ in range(ROUNDS)
    ]
    *_, peer, paper = rows = [median(runs) for runs in zip(*rounds, strict=True)]
    yield Row(f"{len(photos)} photos of {np.mean([photo.stat().st_size for photo in photos]) / 1e6:.2f} MB")
    for row in rows:
        yield row._replace(times_peer=peer.seconds / row.seconds, times_paper=paper.seconds / row.seconds)


def _ours(what: str, folder: Path, *options: str) -> Row:
    with tempfile.TemporaryDirectory() as scratch:
        steps = ["import", folder, "--attraction", "Qutub"], ["build", *options]
        return command(what, Path(scratch, "tdi.db"), *steps)


def _in_new_process(work: Callable[..., Any], *arguments: Any) -> Any:
    """As a user would meet it: UMAP compiles its code in each process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def _bertopic(photos: list[Path], real_vectors: np.ndarray) -> float:
    """CLIP ViT-B/32 has untrained weights, so the vectors that are clustered are SigLIP's."""
    import bertopic  # noqa: F401
    from transformers import CLIPVisionConfig, CLIPVisionModelWithProjection

    clip = CLIPVisionModelWithProjection(CLIPVisionConfig()).eval()

    def route() -> None:
        _encode(photos, lambda pixels: clip(pixels).image_embeds)
        baselines.bertopic_clusters(real_vectors)

    return seconds(route)


def _paper(photos: list[Path]) -> float:
    import hdbscan  # noqa: F401
    import sklearn.manifold  # noqa: F401
    import timm

    vgg = timm.create_model(f"hf-hub:{baselines.VGG16.name}", pretrained=True).features.eval()
    return seconds(lambda: baselines.paper_clusters(_encode(photos, lambda x: vgg(x).amax((2, 3)))))


def _encode(photos: list[Path], network: Callable) -> np.ndarray:
    import torch

    vectors = []
    for at in range(0, len(photos), BATCH):
        batch = [Image.open(photo).convert("RGB").resize((224, 224)) for photo in photos[at : at + BATCH]]
        with torch.inference_mode():
            vectors.append(network((torch.from_numpy(np.stack(batch)).permute(0, 3, 1, 2) - 114.0) / 58))
    return unit(np.concatenate(vectors))
