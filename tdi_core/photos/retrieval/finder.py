"""Answer queries about a workspace's photos: which attraction is this, and what is like it."""

from collections.abc import Collection

import numpy as np
from sqlite_utils import Database

from tdi_core.encoders.photo import open_jpeg
from tdi_core.errors import InputError, WorkspaceError
from tdi_core.photos.retrieval.classifying import Classification, Classifier, Sighting
from tdi_core.photos.retrieval.encoding import PhotoInput, QueryEncoder, preview
from tdi_core.photos.retrieval.index import Hit, Index
from tdi_core.running.progress import Progress
from tdi_core.store import models

NEAREST = 5
SAME_PLACE = 0.1  # added to the similarity of photos of the attraction that a query is recognised as


class Finder:
    """Holds the photos, names and models as they were when it was made, and reads vectors on demand."""

    def __init__(self, db: Database, progress: Progress) -> None:
        with db.atomic():
            model = models.get(db, models.RECOGNITION)
            if model is None:
                raise WorkspaceError("No photos are analysed yet: import some and run `tdi build`.")
            self._index, self._encoder = Index(db, model), QueryEncoder(db, model, progress)
            self._classifier = Classifier(db, model, self._index, self._encoder)

    def classify(self, photo: PhotoInput) -> Classification:
        return self._classifier.classify(
            preview(photo), lambda seen: self._like_sighting(seen, self._index.allowed({}), NEAREST)
        )

    def search(
        self,
        text: str | None = None,
        *,
        photo: PhotoInput | None = None,
        like: str | None = None,
        top: int = 10,
        **filters: Collection[str],
    ) -> list[Hit]:
        """By words, by a photo, or `like` a stored photo's hash. Each filter lists the values to keep."""
        if (bool(text and text.strip()), photo is not None, like is not None).count(True) != 1:
            raise InputError("Search by one thing at a time: some words, or a photo.")
        if top < 1:
            raise InputError("Ask for at least one hit.")
        rows = self._index.allowed(filters)
        if photo is not None:
            return self._like_sighting(self._classifier.see(preview(photo)), rows, top)
        if like is not None:
            return self._like_stored(like, rows, top)
        return self._index.hits(rows, self._index.by_meaning(self._encoder.words(str(text)), rows), top)

    @property
    def has_attention(self) -> bool:
        return self._encoder.has_attention

    def attention(self, photo: PhotoInput) -> bytes:
        """The photo as a JPEG, darkened where the adopted attention head pays least heed."""
        return self._encoder.attention(open_jpeg(preview(photo)))

    def _like_sighting(self, seen: Sighting, rows: np.ndarray, count: int) -> list[Hit]:
        chances = self._index.photos.attraction_id.map(seen.verdict.chances).fillna(0).to_numpy()[rows]
        similarities = self._index.by_both(seen.by_look, seen.meaning, rows)
        return self._index.hits(rows, (similarities + SAME_PLACE * chances) / (1 + SAME_PLACE), count)

    def _like_stored(self, key: str, rows: np.ndarray, count: int) -> list[Hit]:
        itself = (self._index.photos.hash == key).to_numpy()
        if not itself.any():
            raise InputError("That photo is not analysed yet: run `tdi build`.")
        look, meaning = self._index.vectors(itself.argmax())
        rows = rows[~itself[rows]]
        return self._index.hits(rows, self._index.by_both(self._index.by_look(look), meaning, rows), count)
