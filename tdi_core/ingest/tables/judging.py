"""Giving each open field the free column that fits it best."""

import re
from collections.abc import Callable, Collection, Sequence

from tdi_core.ingest.tables import groups, homes, places, scores, texts
from tdi_core.ingest.tables.fields import DATE_FIELDS
from tdi_core.ingest.tables.profiles import PHOTO_NAME, Column

Choice = dict[str, list[Column]]
"""The columns of each field. A field that has none is settled as empty."""
PERSONS_NAME = re.compile(r"@?[^\W\d][^\s,:/!?#]*( [^\s,:/!?#]+){0,3}")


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
        self._best("title", lambda column: texts.title_score(column, words))
        self._best("trip_type", scores.trip_type)
        self._best("visitor", lambda column: _unnamed_visitor_score(column, words))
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
        ranked = self._ranked(
            lambda column: places.attraction_score(column, words, self.columns), sharing="link"
        )
        best = [column for _, column in ranked[:1]]
        names = [one for ids in best if ids.has("id") for one in self._free() if places.spells_out(one, ids)]
        self._take("attraction", (names or best)[:1])

    def _origin(self) -> None:
        """Beside a member's town, a bare "prefecture" that says the same of more rows is the better."""
        if "origin" in self.choice:
            return
        attractions = attraction_cells(self.choice, self.columns)
        ranked = self._ranked(lambda column: homes.origin_score(column, attractions, self.columns))
        columns = [column for _, column in ranked]
        wider = [one for one in columns[1:] if homes.places_more_visitors(one, columns[0])]
        self._take("origin", (wider or columns)[:1])

    def _rating(self) -> None:
        """Several that fit equally are a survey's questions or unnamed counts: any pick would be a guess."""
        ranked = self._ranked(self._rating_score)
        rivals = [column for score, column in ranked if score == ranked[0][0]]
        agree = all(column.cells == rivals[0].cells for column in rivals)
        if ranked and (agree or (rivals[0].has("rating") and not rivals[0].unknown)):
            self._take("rating", rivals[:1])

    def _rating_score(self, column: Column) -> float:
        """One value for each place is its average, unless it is whole: then all may have given five stars."""
        if column.has("average"):
            return 0.5 * self._is_each_reviews_own(column)  # below any other
        score = scores.rating(column)
        if not score or len(column.sample) < 2 or column.has("review person"):
            return score
        attractions = attraction_cells(self.choice, self.columns)
        if not groups.follows(column, attractions):
            return score
        if len(column.sample) >= 2 * len(set(attractions)):
            return 0 if scores.has_fractions(column, step=1) else score / 2
        return 0 if scores.has_fractions(column, step=0.5) else score  # visitors give half stars at most

    def _is_each_reviews_own(self, average: Column) -> bool:
        """Whether it holds whole stars that vary within a place, even within one that was not taken."""
        words = self.choice.get("text", [])
        if average.named({"average": 1}, also="rating star review overall") <= 0:
            return False
        if not any(map(texts.is_sure, words)) or average.share(scores.is_whole_stars) < 0.9:
            return False
        if scores.has_fractions(average, step=1) or groups.sorts_rows(average, []):
            return False
        others = [
            one.cells for one in self._free() if places.may_be_places(one, words[0].cells, self.columns)
        ]
        keys = [attraction_cells(self.choice, self.columns), *others]
        return not any(groups.follows(average, one) for one in keys)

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


def attraction_cells(choice: Choice, columns: Sequence[Column]) -> list[str]:
    """Each row's attraction, or blanks where no column names it."""
    named = choice.get("attraction")
    return named[0].cells if named else [""] * len(columns[0].cells)


def _unnamed_visitor_score(column: Column, words: Sequence[Column]) -> float:
    """Names are short. Unlike ids they differ in length, and unlike titles they avoid the reviews' words."""
    if (
        column.tags
        or not words
        or len(column.sample) < groups.FEWEST_ROWS
        or column.filled < groups.NEARLY_ALWAYS
    ):
        return 0
    if column.variety < 0.5 or column.length > 30 or len(set(map(len, column.sample))) < 4:
        return 0
    names = column.share(PERSONS_NAME.fullmatch)
    if names < 0.8 or column.dates > 0.2 or texts.echo(column, words) > texts.FEW_ECHOES:
        return 0
    return 0 if places.has_some_sights(column) or column.origins > homes.POSSIBLE else names * column.variety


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
