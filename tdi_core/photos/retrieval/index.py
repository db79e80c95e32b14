"""The photos that queries are compared with, and the best of them as hits."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from sqlite_utils import Database

from tdi_core.errors import InputError
from tdi_core.photos import appearance, recognition
from tdi_core.photos.retrieval import matrix
from tdi_core.store import pictures, snapshot
from tdi_core.store.columns import one_of
from tdi_core.store.models import Model
from tdi_core.vectors import top

FILTERS = ("attraction", "category", "daylight", "source", "licence")
SHOWN = ["file", "attraction", "credit", "licence", "hash"]


@dataclass(frozen=True)
class Hit:
    file: str
    attraction: str
    score: float
    credit: str | None
    licence: str | None
    hash: str
    photo_id: int


class Index:
    """The photos that the recognition model's build reached, without copies. Rows number `photos`."""

    def __init__(self, db: Database, model: Model) -> None:
        photos = snapshot.photos(db)
        built = photos.copy_of.isna() & (photos.index <= model.info["last_photo"])
        self.photos = photos.loc[built, list({*FILTERS, *SHOWN, "attraction_id", "category_id", "hidden"})]
        self._workspace = Path(db.execute("PRAGMA database_list").fetchone()[2])
        # One image can be a photo of several attractions, and has one vector.
        self._images, hashes = pd.factorize(self.photos.hash)
        self._looks, self._meanings = (
            matrix.shared(self._workspace, identity, tuple(hashes.tolist()))
            for identity in model.info["identities"]
        )

    def vectors(self, row: int) -> tuple[np.ndarray, np.ndarray]:
        """A photo's look and meaning."""
        return self.looks(np.array([row]))[0], self._meanings.rows(self._images[[row]])[0]

    def looks(self, rows: np.ndarray) -> np.ndarray:
        return self._looks.rows(self._images[rows])

    def by_look(self, looks: np.ndarray) -> np.ndarray:
        """Every photo's cosine with a look, or with each of several as a column."""
        return self._looks.cosines(looks, self._images)

    def by_meaning(self, meaning: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return self._meanings.cosines(meaning, self._images[rows])

    def by_both(self, by_look: np.ndarray, meaning: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """These rows' cosines of fused vectors, without holding those in memory too."""
        weight = recognition.MEANING_WEIGHT**2
        return (by_look[rows] + weight * self.by_meaning(meaning, rows)) / (1 + weight)

    def allowed(self, filters: Mapping[str, Collection[str]]) -> np.ndarray:
        """The rows that are not hidden and pass the filters."""
        allowed = ~self.photos.hidden.to_numpy()
        for name, values in filters.items():
            if name not in FILTERS:
                raise InputError(f'There is no filter called "{name}": choose from {", ".join(FILTERS)}.')
            if wanted := [value.casefold() for value in ([values] if isinstance(values, str) else values)]:
                column = self.photos[name]
                allowed &= one_of(
                    column, [each for each in column.cat.categories if each.casefold() in wanted]
                )
        return np.flatnonzero(allowed)

    def hits(self, rows: np.ndarray, scores: np.ndarray, count: int) -> list[Hit]:
        """The rows with the best scores. Copies under another attraction or source make one hit."""
        if not len(rows):
            return []
        best = top(scores, 3 * count)
        photos = self.photos.iloc[rows[best]][SHOWN].astype(object)
        with matrix.reopened(self._workspace) as db:
            groups = appearance.copy_groups(pictures.vectors(db, appearance.IDENTITY, photos.hash.tolist()))
        found = photos.where(photos.notna(), None).reset_index(names="photo_id").to_dict("records")
        return [
            Hit(score=round(float(scores[best[place]]), 4), **found[place])
            for place in np.sort(np.unique(groups, return_index=True)[1])[:count]
        ]
