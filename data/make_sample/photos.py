"""Draws every photo and describes it in a row of photos.csv."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from random import Random

from PIL import Image

from .canvas import Canvas
from .destination import ATTRACTIONS, Attraction, View, choose_traveller
from .light import choose_light

JPEG_QUALITY = 80  # keeps the whole sample under 7 MB
PORTRAIT_SHARE = 0.16


def draw_photo(view: View, time: str, seed: str) -> Image.Image:
    rng = Random(seed)
    canvas = Canvas(rng, choose_light(time, rng), portrait=rng.random() < PORTRAIT_SHARE)
    view.draw(canvas)
    return canvas.finish()


def _shots(attraction: Attraction, rng: Random) -> list[tuple[View, str, str]]:
    """Each photo's view, time of day and source, shuffled so that file names give no view away."""
    shots = []
    for view in attraction.views:
        sources = ["visitor"] * view.visitor + ["official"] * view.official
        times = ["night"] * round(view.night * len(sources)) + ["sunset"] * round(view.sunset * len(sources))
        times += ["day"] * (len(sources) - len(times))
        rng.shuffle(times)
        shots += [(view, time, source) for time, source in zip(times, sources, strict=True)]
    rng.shuffle(shots)
    return shots


def _visits(attraction: Attraction, numbers: Iterator[int], rng: Random) -> Iterator[dict[str, str]]:
    """Endless visitor details, each repeated for the one to three photos of that visit."""
    while True:
        visit = {
            "date": attraction.visit_date(rng).isoformat(),
            "visitor": f"v{next(numbers):03}",
            "origin": choose_traveller(rng)[1],
        }
        yield from [visit] * rng.randint(1, 3)


def write_photos(folder: Path, seed: int) -> list[dict[str, str]]:
    rng, numbers, rows = Random(seed), count(1), []
    for attraction in ATTRACTIONS:
        (folder / attraction.name).mkdir(parents=True, exist_ok=True)
        visits = _visits(attraction, numbers, rng)
        for number, (view, time, source) in enumerate(_shots(attraction, rng), start=1):
            file = f"{attraction.name}/{attraction.key}-{number:03}.jpg"
            draw_photo(view, time, f"{seed}/{file}").save(folder / file, quality=JPEG_QUALITY, optimize=True)
            if source == "visitor":
                visit = next(visits)
            else:
                visit = {"date": attraction.visit_date(rng).isoformat(), "visitor": "", "origin": ""}
            rows.append(
                {"file": file, "source": source, **visit, "credit": "TDI sample generator", "licence": "CC0"}
            )
    return rows
