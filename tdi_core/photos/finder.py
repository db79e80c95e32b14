"""Answer queries about a workspace's photos: which attraction is this, and what is like it."""

import io
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from sqlite_utils import Database

from tdi_core.encoders.photo import PhotoEncoder, open_jpeg
from tdi_core.encoders.spec import ModelSpec
from tdi_core.encoders.text import TextEncoder
from tdi_core.errors import InputError, WorkspaceError
from tdi_core.ingest import limits
from tdi_core.ingest.decode import decode
from tdi_core.photos import appearance, daylight, recognition, references, siamese
from tdi_core.photos.retrieval import queries
from tdi_core.progress import Progress
from tdi_core.settings import Settings
from tdi_core.store import attractions, categories, models, pictures, snapshot
from tdi_core.vectors import top as best_of

PhotoInput = bytes | str | PathLike[str]
FILTERS = ("attraction", "category", "daylight", "source", "licence")
SAME_PLACE = 0.1  # added to the similarity of photos of the attraction that a query is recognised as


@dataclass(frozen=True)
class Hit:
    file: str
    attraction: str
    score: float
    credit: str | None
    licence: str | None
    hash: str
    photo_id: int


@dataclass(frozen=True)
class Classification:
    attraction: str | None  # None when it is not one of the workspace's
    category: str | None
    best_guess: str
    confidence: float  # that the photo shows `best_guess`
    daylight: str
    nearest: list[Hit] = field(repr=False)
    preview: bytes = field(repr=False)

    def summary(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("nearest", "preview")}


@dataclass(frozen=True)
class _Query:
    look: np.ndarray
    night: bool
    similarities: np.ndarray
    verdict: recognition.Verdict


class Finder:
    """Holds the workspace as it was when made, with the encoders of its last complete build."""

    def __init__(self, db: Database, progress: Progress) -> None:
        with db.atomic():
            model = models.get(db, recognition.NAME)
            if model is None:
                raise WorkspaceError("No photos are analysed yet: import some and run `tdi build`.")
            self._model, self._progress, self._settings = model, progress, Settings(**model.info["encoders"])
            photos = snapshot.photos(db)
            photos = photos[photos.copy_of.isna() & (photos.index <= model.info["last_photo"])]
            self._photos, hashes = photos, photos.hash.tolist()
            self._looks = pictures.vectors(db, model.info["identities"][0], hashes)
            self._meanings = pictures.vectors(db, model.info["identities"][1], hashes)
            self._appearances = pictures.vectors(db, appearance.IDENTITY, hashes, np.float16)
            self._labellers = {
                key: models.get(db, categories.model_name(key)) for key in model.arrays["ids"].tolist()
            }
            head = models.get(db, queries.HEAD)
            self._head_arrays = head.arrays if head and head.inputs == model.info["identities"][0] else None
            self._names = attractions.names(db)

    def classify(self, photo: PhotoInput) -> Classification:
        preview = _preview(photo)
        query = self._query(open_jpeg(preview))
        verdict, name = query.verdict, self._names[query.verdict.attraction_id]
        return Classification(
            attraction=name if verdict.known else None,
            category=self._category(query.look, verdict.attraction_id) if verdict.known else None,
            best_guess=name,
            confidence=round(verdict.confidence, 4),
            daylight="night" if query.night else "day",
            nearest=self._hits(self._scores(query), ~self._photos.hidden.to_numpy(), 5),
            preview=preview,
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
        allowed = self._allowed(filters)
        if photo is not None:
            scores = self._scores(self._query(open_jpeg(_preview(photo))))
        elif like is not None:
            rows = np.flatnonzero(self._photos.hash == like)
            if not len(rows):
                raise InputError("That photo is not analysed yet: run `tdi build`.")
            scores = self._similarities(self._looks[rows[0]], self._meanings[rows[0]])
            allowed[rows] = False
        else:
            # No "a photo of" in front: English words around a query mislead it in other languages.
            words = _text_encoder(self._settings.caption, self._progress).encode([str(text).lower()])
            scores = self._meanings @ words[0]
        return self._hits(scores, allowed, top)

    @property
    def has_attention(self) -> bool:
        return self._head_arrays is not None

    def attention(self, photo: PhotoInput) -> bytes:
        """The photo as a JPEG, darkened where the adopted attention head pays least heed."""
        image = open_jpeg(_preview(photo))
        mask = self._head.infer(*self._encoder(self._settings.photo).encode_with_patches([image]))[1][0]
        light = Image.fromarray((40 + 215 * (mask - mask.min()) / (np.ptp(mask) + 1e-9)).astype(np.uint8))
        buffer = io.BytesIO()
        Image.composite(image, Image.new("RGB", image.size), light.resize(image.size)).save(buffer, "JPEG")
        return buffer.getvalue()

    def _query(self, photo: Image.Image) -> _Query:
        restored, look = queries.restore(photo, self._look, self._looks)
        meaning = self._encoder(self._settings.annotation).encode([restored])
        night = bool(daylight.is_night(appearance.appearance([photo]), meaning, self._settings.caption)[0])
        similarities, vector = self._similarities(look, meaning[0]), recognition.fuse(look, meaning[0])
        shown = ~self._photos.hidden.to_numpy()
        ids = self._photos.attraction_id.to_numpy()[shown]
        return _Query(
            look,
            night,
            similarities,
            recognition.recognise(self._model, vector, night, similarities[shown], ids),
        )

    def _look(self, photos: Sequence[Image.Image]) -> np.ndarray:
        vectors, patches = self._encoder(self._settings.photo).encode_with_patches(photos)
        return self._head.infer(vectors, patches)[0] if self.has_attention else vectors

    def _similarities(self, look: np.ndarray, meaning: np.ndarray) -> np.ndarray:
        """The cosines of the fused vectors, without holding those in memory too."""
        weight = recognition.MEANING_WEIGHT**2
        return (self._looks @ look + weight * (self._meanings @ meaning)) / (1 + weight)

    def _scores(self, query: _Query) -> np.ndarray:
        chances = self._photos.attraction_id.map(query.verdict.chances).fillna(0).to_numpy()
        return (query.similarities + SAME_PLACE * chances) / (1 + SAME_PLACE)

    def _category(self, look: np.ndarray, attraction_id: int) -> str | None:
        rows = np.flatnonzero((self._photos.attraction_id == attraction_id) & self._photos.category.notna())
        model = self._labellers[attraction_id]
        if not len(rows) or model is None or model.info["encoder"] != self._model.info["identities"][0]:
            return None
        rows = rows[best_of(self._looks[rows] @ look, 500)]
        points = siamese.project(np.vstack([look, self._looks[rows]]), model.arrays)
        members = self._photos.iloc[rows]
        found = references.match(points[:1], points[1:], members.category_id.to_numpy(int))
        member = members[members.category_id == found.label[0]].iloc[0]
        if points[1] @ points[0] > references.SAME_PHOTO:  # a stored photo keeps the category that it has
            member = members.iloc[0]
        elif found.distance[0] > model.info["threshold"]:
            return None
        return None if member.hidden else member.category

    def _allowed(self, filters: dict[str, Collection[str]]) -> np.ndarray:
        allowed = ~self._photos.hidden.to_numpy()
        for name, values in filters.items():
            if name not in FILTERS:
                raise InputError(f'There is no filter called "{name}": choose from {", ".join(FILTERS)}.')
            if wanted := [value.casefold() for value in ([values] if isinstance(values, str) else values)]:
                spellings = [
                    value for value in self._photos[name].dropna().unique() if value.casefold() in wanted
                ]
                allowed &= self._photos[name].isin(spellings).to_numpy()
        return allowed

    def _hits(self, scores: np.ndarray, allowed: np.ndarray, count: int) -> list[Hit]:
        """Copies under another attraction or source make one hit."""
        rows = np.flatnonzero(allowed)
        if not len(rows):
            return []
        rows = rows[best_of(scores[rows], 3 * count)]
        first = np.unique(
            appearance.copy_groups(self._appearances[rows].astype(np.float32)), return_index=True
        )[1]
        rows = rows[np.sort(first)[:count]]
        photos = self._photos.iloc[rows][["file", "attraction", "credit", "licence", "hash"]].astype(object)
        return [
            Hit(
                photo.file,
                photo.attraction,
                round(float(score), 4),
                photo.credit,
                photo.licence,
                photo.hash,
                photo.Index,
            )
            for photo, score in zip(
                photos.where(photos.notna(), None).itertuples(), scores[rows], strict=True
            )
        ]

    def _encoder(self, spec: ModelSpec) -> PhotoEncoder:
        return _photo_encoder(spec, self._progress)

    @cached_property
    def _head(self) -> Any:
        from tdi_core.photos.retrieval.network import AttentionHead

        return AttentionHead.from_arrays(self._head_arrays or {})


@cache
def _photo_encoder(spec: ModelSpec, progress: Progress) -> PhotoEncoder:
    """Outlives a finder, so that an edit does not load the models again."""
    return PhotoEncoder(spec, progress, waiting=True)


@cache
def _text_encoder(spec: ModelSpec, progress: Progress) -> TextEncoder:
    return TextEncoder(spec, progress, waiting=True)


def _preview(photo: PhotoInput) -> bytes:
    """Through the same decoder as an import."""
    if isinstance(photo, bytes):
        return decode(photo).preview
    try:
        limits.check(Path(photo).stat().st_size, limits.PHOTO_BYTES, "bytes", "save a smaller copy")
        return decode(Path(photo).read_bytes()).preview
    except OSError as error:
        raise InputError(f"It cannot be read ({error.strerror}).") from error
