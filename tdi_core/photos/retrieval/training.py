"""Fit the attention head on a workspace's photos, and adopt it if it wins on held-back ones."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from PIL import Image
from sqlite_utils import Database
from torchvision.transforms import v2

from tdi_core import pins, settings
from tdi_core.encoders.photo import PhotoEncoder, open_jpeg
from tdi_core.errors import InputError
from tdi_core.photos.encoding import network_vectors
from tdi_core.photos.retrieval.network import AttentionHead
from tdi_core.photos.retrieval.queries import brighten
from tdi_core.photos.validation import folds, near_duplicates
from tdi_core.running import parallel
from tdi_core.running.progress import Progress
from tdi_core.store import categories, models, pictures
from tdi_core.store.database import writing
from tdi_core.vectors import nearest

FEWEST_PHOTOS = 50
MOST_PHOTOS = 1500  # keeps training under ten minutes on two cores
EPOCHS = 8
BATCH = 64
CONDITIONS: dict[str, Callable[[Image.Image], Image.Image]] = {
    "normal": v2.Identity(),
    "dim": v2.ColorJitter(brightness=(0.1, 0.4), contrast=(0.7, 1.3)),
    "covered": v2.Compose(
        [
            v2.PILToTensor(),
            v2.RandomChoice(
                [v2.RandomErasing(1, (0.15, 0.45), value=grey) for grey in (0, 64, 128, 192, 255)]
            ),
            v2.ToPILImage(),
        ]
    ),
    "askew": v2.Compose([v2.RandomPerspective(0.4, 1), v2.RandomRotation(20)]),
}


@dataclass(frozen=True)
class RetrievalResult:
    """Top-1 on held-back photos in each condition."""

    adopted: bool
    plain: dict[str, float]
    trained: dict[str, float]
    held_back: int


def train(db: Database, progress: Progress) -> RetrievalResult:
    """The head never sees labels, so the build's cross-validation stays honest after it is adopted."""
    spec = pins.with_photo_encoders_pinned(db, settings.read(db)).photo
    photos = (
        categories.placed(db).query("placed and copy_of.isna()").drop_duplicates("hash").head(MOST_PHOTOS)
    )
    if len(photos) < FEWEST_PHOTOS:
        raise InputError(
            f"Training takes at least {FEWEST_PHOTOS} built photos, and there are {len(photos)}."
        )
    labels = (
        photos.attraction_id if photos.attraction_id.nunique() > 1 else photos.category_id.fillna(-1)
    ).to_numpy(int)
    clean = network_vectors(db, spec, "Looking at photos", progress).of(photos.hash)
    held_back = folds(near_duplicates(clean), labels, 5) == 0
    if held_back.all():
        raise InputError("These photos are all nearly the same, so none can be held back for a test.")

    torch.manual_seed(0)
    vectors, patches = _encode_conditions(db, photos.hash.tolist(), PhotoEncoder(spec, progress), progress)
    head = _fit(vectors, patches, clean, np.flatnonzero(~held_back), progress)

    def top_1(queries: np.ndarray) -> float:
        return float(
            (labels[~held_back][nearest(queries, clean[~held_back])[0][:, 0]] == labels[held_back]).mean()
        )

    plain, trained = {}, {}
    for number, name in enumerate(CONDITIONS):
        queries = vectors[held_back, number]
        plain[name], trained[name] = top_1(queries), top_1(head.infer(queries, patches[held_back, number])[0])
    adopted = sum(trained.values()) > sum(plain.values()) + 1e-9
    if adopted:
        with writing(db):
            models.put(db, models.RETRIEVAL, models.Model(spec.identity, arrays=head.arrays()))
    return RetrievalResult(adopted, plain, trained, int(held_back.sum()))


def _encode_conditions(
    db: Database, hashes: list[str], encoder: PhotoEncoder, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Vectors and patch maps by photo and condition, brightened as a query would be."""

    def spoiled(key: str) -> list[Image.Image]:
        photo = open_jpeg(pictures.jpegs(db, [key], "preview")[key]).resize((encoder.spec.size,) * 2)
        return [brighten(spoil(photo)) for spoil in CONDITIONS.values()]

    vectors, patches = [], np.empty(0)
    for done, (vector, maps) in enumerate(
        parallel.in_parallel(encoder.encode_with_patches, map(spoiled, hashes))
    ):
        if not done:
            patches = np.empty((len(hashes), *maps.shape), np.float16)
        vectors.append(vector)
        patches[done] = maps
        progress("Encoding spoiled photos", done + 1, len(hashes))
    return np.array(vectors), patches


def _fit(
    vectors: np.ndarray, patches: np.ndarray, clean: np.ndarray, rows: np.ndarray, progress: Progress
) -> AttentionHead:
    head, random = AttentionHead(clean.shape[1]), np.random.default_rng(0)
    examples = np.array([(row, condition) for row in rows for condition in range(len(CONDITIONS))])
    batches = [
        b
        for _ in range(EPOCHS)
        for b in np.array_split(random.permutation(examples), 1 + len(examples) // BATCH)
    ]
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1e-3, total_steps=len(batches))
    for done, batch in enumerate(batches, 1):
        row, condition = batch.T
        corrected, _ = head(
            torch.from_numpy(vectors[row, condition]), torch.from_numpy(patches[row, condition])
        )
        optimiser.zero_grad()
        (1 - (corrected * torch.from_numpy(clean[row])).sum(1)).mean().backward()
        optimiser.step()
        schedule.step()
        progress("Training the attention head", done, len(batches))
    return head
