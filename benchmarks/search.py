"""Search beside average hash and the plain encoder: python -m benchmarks.search [--train] [--only PART]..."""

import argparse
import io
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from benchmarks import baselines, photo_sets
from tdi_core.encoders.photo import PhotoEncoder, open_jpeg
from tdi_core.photos.validation import folds, near_duplicates
from tdi_core.settings import Settings
from tdi_core.vectors import nearest

WORDS = {
    "buildings": ("buildings", "Gebäude", "건물"),
    "food": ("food", "Essen", "음식"),
    "forest": ("forest", "Wald", "숲"),
    "glacier": ("glacier", "Gletscher", "빙하"),
    "mountain": ("mountain", "Berg", "산"),
    "sea": ("sea", "Meer", "바다"),
    "street": ("street", "Straße", "거리"),
}


def dim(pixels: np.ndarray, random: np.random.Generator) -> np.ndarray:
    return 255 * (pixels / 255) ** 1.5 / 4 + random.normal(0, 2, pixels.shape)


def covered(pixels: np.ndarray, random: np.random.Generator) -> np.ndarray:
    height, width = (round(side * 0.3**0.5) for side in pixels.shape[:2])
    top, left = random.integers(pixels.shape[0] - height), random.integers(pixels.shape[1] - width)
    pixels[top : top + height, left : left + width] = random.integers(256, size=3)
    return pixels


CONDITIONS: dict[str, Callable[[np.ndarray, np.random.Generator], np.ndarray]] = {
    "normal": lambda pixels, random: pixels,
    "dim": dim,
    "30% covered": covered,
    "turned": lambda pixels, random: np.rot90(pixels, random.choice([1, 3])),
}


def spoil(photo: Path, condition: str, random: np.random.Generator) -> bytes:
    pixels = CONDITIONS[condition](np.array(Image.open(photo).convert("RGB"), float), random)
    buffer = io.BytesIO()
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(buffer, "JPEG", quality=92)
    return buffer.getvalue()


def average_hash(jpeg: bytes) -> np.ndarray:
    grey = np.asarray(open_jpeg(jpeg).convert("L").resize((8, 8), Image.Resampling.LANCZOS)).ravel()
    return np.where(grey > grey.mean(), 1.0, -1.0)


def by_example(sets: list[str], conditions: list[str], train: bool) -> pd.DataFrame:
    """One photo in six is a query, and is left out of the workspace with its near-duplicates."""
    photos, spec = np.array(photo_sets.files(*sets)), Settings().photo
    truth, vectors = photo_sets.labels(photos).to_numpy(str), baselines.vectors(photos, spec)
    asked = folds(near_duplicates(vectors), truth, 6) == 0
    hashes, encoder = (
        np.array([average_hash(photo.read_bytes()) for photo in photos[~asked]]),
        PhotoEncoder(spec),
    )
    rows = []
    with photo_sets.built(photos[~asked]) as workspace:
        if train:
            began = time.perf_counter()
            print(workspace.train_retrieval(), f"in {time.perf_counter() - began:.0f} s")
        finder = workspace.finder()
        for condition in conditions:
            random = np.random.default_rng(0)
            queries = [spoil(photo, condition, random) for photo in photos[asked]]
            plain = np.vstack([encoder.encode([open_jpeg(query)]) for query in queries])
            found = {
                "average hash": truth[~asked][
                    nearest(np.array([*map(average_hash, queries)]), hashes, 10)[0]
                ],
                "plain encoder": truth[~asked][nearest(plain, vectors[~asked], 10)[0]],
                "ours": np.array(
                    [[hit.attraction for hit in finder.search(photo=query)] for query in queries]
                ),
            }
            for method, hits in found.items():
                right = hits == truth[asked, None]
                scores = {"top-1": right[:, 0].mean(), "precision at 10": right.mean()}
                rows.append({"queries": f"{len(queries)} {condition}", "method": method, **scores})
    return pd.DataFrame(rows)


def in_words() -> pd.DataFrame:
    with photo_sets.built(photo_sets.files("scenes")) as workspace:
        finder = workspace.finder()
        precision = {
            label: [np.mean([hit.attraction == label for hit in finder.search(word)]) for word in words]
            for label, words in WORDS.items()
        }
    means = np.mean(list(precision.values()), axis=0)
    return pd.DataFrame({"language": ["English", "German", "Korean"], "precision at 10": means})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=[*CONDITIONS, "words"])
    parser.add_argument("--train", action="store_true", help="run `tdi train retrieval` first")
    arguments = parser.parse_args()
    parts = arguments.only or [*CONDITIONS, "words"]
    if conditions := [part for part in parts if part in CONDITIONS]:
        photo_sets.show(by_example(["indonesia", "nepal"], conditions, arguments.train))
    if "words" in parts:
        photo_sets.show(in_words())
