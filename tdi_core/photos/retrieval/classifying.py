"""Which attraction and category a new photo shows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from sqlite_utils import Database

from tdi_core.encoders.photo import open_jpeg
from tdi_core.photos import recognition
from tdi_core.photos.categories import references, siamese
from tdi_core.photos.retrieval import queries
from tdi_core.photos.retrieval.encoding import QueryEncoder
from tdi_core.photos.retrieval.index import Hit, Index
from tdi_core.store import attractions, categories, models
from tdi_core.vectors import top

REFERENCES = 500  # the nearest photos of an attraction, among which the category is sought


@dataclass(frozen=True)
class Classification:
    attraction: str | None  # None when it is not one of the workspace's
    category: str | None
    best_guess: str
    confidence: float  # that the photo shows `best_guess`
    daylight: str
    preview: bytes = field(repr=False)
    find_nearest: Callable[[], list[Hit]] = field(repr=False, compare=False)

    @cached_property
    def nearest(self) -> list[Hit]:
        """On demand: it takes every photo's vectors, and the answer only one attraction's."""
        return self.find_nearest()

    def summary(self) -> dict[str, Any]:
        return {
            name: getattr(self, name)
            for name in ("attraction", "category", "best_guess", "confidence", "daylight")
        }


@dataclass(frozen=True)
class Sighting:
    """A query photo, encoded and recognised."""

    look: np.ndarray
    by_look: np.ndarray  # its cosine with each photo of the index
    meaning: np.ndarray
    night: bool
    verdict: recognition.Verdict


class Classifier:
    def __init__(self, db: Database, model: models.Model, index: Index, encoder: QueryEncoder) -> None:
        self._model, self._index, self._encoder = model, index, encoder
        self._names = attractions.names(db)
        self._labellers = {
            key: models.get(db, categories.model_name(key)) for key in model.arrays["ids"].tolist()
        }

    def see(self, preview: bytes) -> Sighting:
        photo, photos = open_jpeg(preview), self._index.photos
        restored, look, by_look = queries.restore(photo, self._encoder.looks, self._index.by_look)
        meaning = self._encoder.meaning(restored)
        night = self._encoder.is_night(photo, meaning)

        def similarities(attraction_id: int) -> np.ndarray:
            rows = np.flatnonzero((photos.attraction_id == attraction_id) & ~photos.hidden)
            return self._index.by_both(by_look, meaning, rows)

        verdict = recognition.recognise(self._model, recognition.fuse(look, meaning), night, similarities)
        return Sighting(look, by_look, meaning, night, verdict)

    def classify(self, preview: bytes, nearest: Callable[[Sighting], list[Hit]]) -> Classification:
        seen = self.see(preview)
        name = self._names[seen.verdict.attraction_id]
        return Classification(
            attraction=name if seen.verdict.known else None,
            category=self._category(seen) if seen.verdict.known else None,
            best_guess=name,
            confidence=round(seen.verdict.confidence, 4),
            daylight="night" if seen.night else "day",
            preview=preview,
            find_nearest=lambda: nearest(seen),
        )

    def _category(self, seen: Sighting) -> str | None:
        photos, model = self._index.photos, self._labellers[seen.verdict.attraction_id]
        rows = np.flatnonzero((photos.attraction_id == seen.verdict.attraction_id) & photos.category.notna())
        if not len(rows) or model is None or model.info["encoder"] != self._model.info["identities"][0]:
            return None
        rows = rows[top(seen.by_look[rows], REFERENCES)]
        points = siamese.project(np.vstack([seen.look, self._index.looks(rows)]), model.arrays)
        members = photos.iloc[rows]
        found = references.match(points[:1], points[1:], members.category_id.to_numpy(int))
        member = members[members.category_id == found.label[0]].iloc[0]
        if points[1] @ points[0] > references.SAME_PHOTO:  # a stored photo keeps the category that it has
            member = members.iloc[0]
        elif found.distance[0] > model.info["threshold"]:
            return None
        return None if member.hidden else member.category
