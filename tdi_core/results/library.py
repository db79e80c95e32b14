"""The photos and texts themselves, and what else the whole workspace holds beside its figures."""

from collections.abc import Container, Iterable, Sequence
from typing import Any, Literal

import pandas as pd

from tdi_core.results.dataset import Dataset
from tdi_core.results.evidence import Evidence, Picture, Quote
from tdi_core.results.namings import names
from tdi_core.store import categories, descriptions, edits, imports, models, pictures, readings, snapshot
from tdi_core.store.categories import UNASSIGNED
from tdi_core.store.imports import Import

__all__ = ["UNASSIGNED", "Library"]

PIN_LENGTH = 12  # of a photo's hash
QUOTES_TRIED = 40
LONGEST_QUOTE = 280  # characters


class Library:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset, data = dataset, dataset.data
        self.choices = dataset.choices
        self.photos, self.reviews, self.topics, self.groups = (
            data.photos,
            data.reviews,
            data.topics,
            data.groups,
        )
        self._ids = {name: key for key, name in data.attractions.items()}

    def waiting(self) -> dict[str, int]:
        return self._dataset.waiting

    def texts(self, review_ids: Iterable[int]) -> dict[int, str]:
        with self._dataset.open() as db:
            return readings.texts(db, review_ids)

    def jpegs(
        self, hashes: Iterable[str], size: Literal["thumbnail", "preview"] = "preview"
    ) -> dict[str, bytes]:
        with self._dataset.open() as db:
            return pictures.jpegs(db, hashes, size)

    def pictures(self, photo_ids: Sequence[int] | pd.Index) -> list[Picture]:
        rows = self.photos.loc[photo_ids, ["hash", "attraction", "annotations", "credit", "licence"]]
        return [
            Picture(
                key,
                place,
                shows or place,
                f"{credit} ({licence})" if credit and licence else credit or "",
                f"p{key[:PIN_LENGTH]}",
            )
            for key, place, shows, credit, licence in _plain(rows)
        ]

    def quotes(self, evidence: Evidence, count: int, without: Container[Quote] = ()) -> list[Quote]:
        """The first ones, each wording once, and before all those that name their aspect."""
        if evidence.reviews is None:
            return []
        first = self.quoted(evidence.reviews.head(QUOTES_TRIED))
        distinct: dict[str, Quote] = {}
        for quote in sorted(first, key=lambda quote: not names(quote.text, evidence.aspect)):
            distinct.setdefault(quote.text, quote)
        return [quote for quote in distinct.values() if quote.text and quote not in without][:count]

    def pinned(self, pins: Sequence[str]) -> tuple[list[Picture], list[Quote]]:
        """Those that are still in the workspace."""
        wanted = [pin[1:] for pin in pins if pin.startswith("p")]
        starts = self.photos.hash.str[:PIN_LENGTH] if wanted else self.photos.hash[:0]
        ids = {start: key for key, start in starts[starts.isin(wanted)].items()}
        spans = [pin[1:].split(".") for pin in pins if pin.startswith("r")]
        rows = [
            list(map(int, span))
            for span in spans
            if len(span) == 3 and all(part.isdecimal() and len(part) < 12 for part in span)
        ]
        marked = pd.DataFrame(rows, columns=["review_id", "start", "stop"])
        quotes = self.quoted(marked[marked.review_id.isin(self.reviews.index)])
        return self.pictures([ids[start] for start in wanted if start in ids]), [
            quote for quote in quotes if quote.text
        ]

    def table(self, evidence: Evidence) -> pd.DataFrame:
        """For a spreadsheet."""
        if evidence.reviews is None:
            return self.photos.loc[
                evidence.photos, ["file", "attraction", "date", "credit", "licence", "link"]
            ].rename(columns=str.capitalize)
        ids = evidence.reviews.review_id
        texts, rows = self.texts(ids), self.reviews.loc[ids, ["attraction", "date", "rating", "origin"]]
        if "start" in evidence.reviews:
            rows["sentence"] = [
                texts.get(key, "")[start:stop] for key, start, stop in evidence.reviews.to_numpy()
            ]
        return (
            rows.assign(review=ids.map(texts).array)
            .rename(columns={"rating": "stars", "origin": "country"})
            .rename(columns=str.capitalize)
        )

    def review_details(self) -> pd.DataFrame:
        with self._dataset.open() as db:
            return snapshot.review_details(db)

    def imports(self) -> list[Import]:
        with self._dataset.open() as db:
            return imports.listing(db)

    def containing(self, words: str, whole_word: bool) -> pd.DataFrame:
        return self._dataset.containing(words, whole_word)

    def curation(self, attraction: str) -> tuple[pd.DataFrame, list[str]]:
        """Its built photos, hidden ones too, and its edits, the latest first."""
        with self._dataset.open() as db:
            history = edits.history(db, self._ids[attraction])
        return categories.built_photos(self.photos[self.photos.attraction == attraction]), history

    def needs_rediscovery(self, attraction: str) -> bool:
        own = self.photos.loc[self.photos.attraction == attraction, ["late", "category_id", "moved"]]
        return categories.needs_rediscovery(own)

    def category_checks(self, attraction: str) -> dict[str, Any] | None:
        with self._dataset.open() as db:
            return models.info(db, categories.model_name(self._ids[attraction])).get("validation")

    def recognition(self) -> dict[str, Any]:
        """How the classifier was chosen, with its `confusion` by attractions' names."""
        with self._dataset.open() as db:
            info = models.info(db, models.RECOGNITION)
        names = self._dataset.data.attractions
        return info | {
            "confusion": [(names.get(a), names.get(b), count) for a, b, count in info.get("confusion") or ()]
        }

    def topic_encoder(self) -> tuple[str, str | None]:
        """The one that was used, and why if it was not the one wanted."""
        info = self._dataset.data.topic_encoder
        return info.get("used", ""), descriptions.fallback_note(info)

    def quoted(self, rows: pd.DataFrame) -> list[Quote]:
        texts, quotes = self.texts(rows.review_id), []
        about = _plain(self.reviews.loc[rows.review_id, ["attraction", "date", "rating", "origin"]])
        for row, details in zip(rows.itertuples(), about, strict=True):
            text = texts.get(row.review_id, "")
            start, stop = (row.start, row.stop) if "start" in rows else (0, len(text))
            words = " ".join(text[start:stop].replace("\n", " · ").split()).strip(" ,;·")
            if len(words) > LONGEST_QUOTE:
                words = f"{words[:LONGEST_QUOTE].rpartition(' ')[0] or words[:LONGEST_QUOTE]}…"
            quotes.append(
                Quote(
                    words, details[0], details[1], details[2], details[3], f"r{row.review_id}.{start}.{stop}"
                )
            )
        return quotes


def _plain(rows: pd.DataFrame) -> list[list[Any]]:
    return rows.to_numpy(object, na_value=None).tolist()
