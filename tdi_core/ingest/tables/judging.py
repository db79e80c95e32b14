"""Giving each open field the free column that fits it best."""

import re
from collections.abc import Callable, Collection, Sequence

from tdi_core.ingest.tables import places, scores, texts
from tdi_core.ingest.tables.fields import DATE_FIELDS
from tdi_core.ingest.tables.origins import parse_origins
from tdi_core.ingest.tables.profiles import PHOTO_NAME, SAMPLE, Column

Choice = dict[str, list[Column]]
"""The columns of each field. A field that has none is settled as empty."""


class Judge:
    """Fields are filled in an order in which the earlier ones help to judge the later ones."""

    def __init__(self, columns: Sequence[Column], settled: Choice, barred: Collection[Column] = ()) -> None:
        self.columns, self.choice, self.barred = columns, dict(settled), barred

    def reviews(self) -> Choice:
        self._take("text", texts.text_columns(self._free()))
        words = self.choice.get("text", [])
        self._take("translation", texts.translation_columns(self._free(), words))
        self._best("platform", scores.platform)
        self._shared_fields(words[0].cells if words else [])
        self._rating()
        self._best("language", scores.language)
        self._best("id", scores.review_id)
        self._take("photo_links", list(filter(scores.holds_photo_links, self._free())))
        self._best("title", lambda column: texts.title_score(column, words[0] if words else None))
        self._best("trip_type", scores.trip_type)
        return self.choice

    def photos(self) -> Choice:
        self._best("file", photo_file_score)
        for field, names in (
            ("source", {"source": 6}),
            ("licence", {"licence": 6, "licence name": 6}),
            ("review", {"review": 7, "review id": 6, "review link": 5}),
            ("caption", {"caption": 6}),
        ):
            self._best(field, lambda column: column.named(names, also="photo"))  # noqa: B023 (called at once)
        self._best("credit", _credit_score)
        self._take("labels", _label_columns(self._free()))
        self._shared_fields([])
        self._best("trip_type", lambda column: column.has("trip"))
        return self.choice

    def _shared_fields(self, words: Sequence[str]) -> None:
        self._dates()
        self._attraction(words)
        self._origin()
        self._best("visitor", scores.visitor)
        self._best("link", scores.link, sharing="attraction")

    def _dates(self) -> None:
        self._best("exported", lambda column: scores.exported(column, self.columns))
        if any(field in self.choice for field in DATE_FIELDS):
            return
        self._best("date", scores.visit_date)
        self._take("date_mdy", [column for column in self._free() if column.has("month_first")])
        if "date_mdy" not in self.choice:
            self._best("written", scores.written_date)
        dated = any(column.dates > 0.4 for field in DATE_FIELDS for column in self.choice.get(field, ()))
        if not dated or any(scores.date_part(column, "month") > 6 for column in self._free()):
            self._best("year", lambda column: scores.date_part(column, "year"))
        for part, larger in (("month", "year"), ("day", "month")):
            if larger in self.choice:
                self._best(part, lambda column: scores.date_part(column, part))  # noqa: B023 (called at once)
        written = self.choice.get("written")
        if written and written[0].tags <= {"date"} and not self.choice.keys() & {"date", "year"}:
            self.choice["date"] = self.choice.pop("written")  # nothing says that it is the day of writing

    def _attraction(self, words: Sequence[str]) -> None:
        """Ids give way to names that stand beside them, under whatever header."""
        if "attraction" in self.choice:
            return
        ranked = self._ranked(lambda column: places.attraction_score(column, words), sharing="link")
        best = [column for _, column in ranked[:1]]
        names = [one for ids in best if ids.has("id") for one in self._free() if places.spells_out(one, ids)]
        self._take("attraction", (names or best)[:1])

    def _origin(self) -> None:
        """Beside a member's town, a bare "prefecture" that says the same of more rows is the better."""
        if "origin" in self.choice:
            return
        ranked = self._ranked(self._origin_score)
        columns = [column for _, column in ranked]
        wider = [one for one in columns[1:] if _places_more_visitors(one, columns[0])]
        self._take("origin", (wider or columns)[:1])

    def _origin_score(self, column: Column) -> float:
        score = scores.origin(column)
        return 0 if score and self._is_where_the_place_is(column) else score

    def _rating(self) -> None:
        """Several that fit equally are a survey's questions or unnamed counts: any pick would be a guess."""
        ranked = self._ranked(self._rating_score)
        rivals = [column for score, column in ranked if score == ranked[0][0]]
        agree = all(column.cells == rivals[0].cells for column in rivals)
        if ranked and (agree or (rivals[0].has("rating") and not rivals[0].unknown)):
            self._take("rating", rivals[:1])

    def _rating_score(self, column: Column) -> float:
        """One value for each place is its average, unless it is whole: then all may have given five stars."""
        score = scores.rating(column)
        if not score or len(column.sample) < 2 or column.has("review person"):
            return score
        if not places.follows(column, self._places()):
            return score
        if len(column.sample) >= 2 * len(set(self._places())):
            return 0 if scores.has_fractions(column, step=1) else score / 2
        return 0 if scores.has_fractions(column, step=0.5) else score  # visitors give half stars at most

    def _is_where_the_place_is(self, column: Column) -> bool:
        if not column.tags:  # a place's name and address may end in its town
            return column.variety < 0.2 and places.sorts_rows(column, [])
        if column.has("person home") or not column.has("location town country"):
            return False
        if any(one.has("address") for one in self.columns) and not column.has("review"):
            return places.follows(column, self._places())
        is_telling = len(column.sample) >= 3 * len(set(self._places())) and len(column.sample) > 3
        if is_telling and places.follows(column, self._places()):
            return True
        return not column.has("country") and len(column.sample) > 3 and places.sorts_rows(column, [])

    def _places(self) -> list[str]:
        named = self.choice.get("attraction")
        return named[0].cells if named else [""] * len(self.columns[0].cells)

    def _free(self, sharing: str = "") -> list[Column]:
        """A review's link may also be what names its place."""
        taken = {
            one for field, used in self.choice.items() for one in used if field != sharing or not one.links
        }
        return [column for column in self.columns if column not in taken and column not in self.barred]

    def _ranked(self, score: Callable[[Column], float], sharing: str = "") -> list[tuple[float, Column]]:
        """An empty column is the last resort: it may be filled in next month's file."""
        free = [column for column in self._free(sharing) if column.sample or not column.unknown]
        scored = [(score(column) * (1 if column.sample else 0.01), column) for column in free]
        return sorted((pair for pair in scored if pair[0] > 0), key=lambda pair: -pair[0])

    def _best(self, field: str, score: Callable[[Column], float], sharing: str = "") -> None:
        if field not in self.choice:
            self._take(field, [column for _, column in self._ranked(score, sharing)[:1]])

    def _take(self, field: str, columns: list[Column]) -> None:
        if columns:
            self.choice.setdefault(field, columns)


def photo_file_score(column: Column) -> float:
    if column.has("person other") or column.share(PHOTO_NAME.fullmatch) <= 0.5:
        return 0
    return 1 + column.has("file photo") + 2 * (column.links < 0.5)


def _places_more_visitors(column: Column, other: Column) -> bool:
    if column.origins * column.filled < 1.25 * other.origins * other.filled or len(set(column.sample)) < 2:
        return False
    ours, theirs = column.cells[:SAMPLE], other.cells[:SAMPLE]
    pairs = zip(map(parse_origins(ours).get, ours), map(parse_origins(theirs).get, theirs), strict=True)
    agreed = [one == two for one, two in pairs if one and two]
    return sum(agreed) > 0.9 * len(agreed)


def _credit_score(column: Column) -> float:
    """Beside a photo, an author is its photographer."""
    return column.named({"credit": 7}, also="photo name") or (5 if column.header.lower() == "author" else 0)


def _label_columns(free: Sequence[Column]) -> list[Column]:
    """Those named so, else a numbered series of words such as w1, w2, w3, else a description."""
    words = [column for column in free if column.sample and column.numbers < 0.5 and column.links < 0.5]
    named = [
        one
        for one in words
        if one.named({"label": 1}, also="description name answer reply photo text location") > 0
    ]
    series = [one for one in words if not one.tags and re.search(r"\d$", one.header) and one.dates < 0.5]
    described = [one for one in words if one.tags == {"description"}]
    return named or (series if len(series) > 1 else described)
