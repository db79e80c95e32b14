"""What is being looked at. The address bar, the command line's options and this class spell the same."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tdi_core.errors import InputError
from tdi_core.groups import OURS
from tdi_core.results import periods
from tdi_core.results.periods import Period
from tdi_core.wording import country_in_a_sentence, country_name, language_name, listed


class Field(NamedTuple):
    label: str
    lacking: str  # completes "reviews with no …"
    phrase: str  # follows "reviews"
    spell: Callable[[str], str] = str


VISITORS = {
    "residence": Field("Domestic or foreign", "country", "by {lower} visitors"),
    "origin": Field("Country", "country", "by visitors from {}", country_name),
    "language": Field("Language", "language", "in {}", language_name),
    "trip_type": Field("Trip type", "trip type", "from {lower} trips", str.capitalize),
    "platform": Field("Platform", "platform", "on {}"),
    "season": Field("Season", "month", "from {}"),
    "daylight": Field("Day or night (photos)", "time of day", "by {lower}", str.capitalize),
}
LISTS = ("attraction", "group", *VISITORS)


@dataclass(frozen=True, init=False)
class Selection:
    """Each list takes one value or several, and none means all. Without attractions or groups: ours."""

    attraction: tuple[str, ...]
    group: tuple[str, ...]
    residence: tuple[str, ...]  # Domestic, Foreign
    origin: tuple[str, ...]
    language: tuple[str, ...]
    trip_type: tuple[str, ...]
    platform: tuple[str, ...]
    season: tuple[str, ...]  # by month, since summer is in December for half of the world
    daylight: tuple[str, ...]  # day, night; it does not apply to reviews
    start: str
    end: str
    others: bool  # everyone but these visitors

    def __init__(
        self,
        *,
        start: object = "",
        end: object = "",
        others: bool = False,
        **lists: str | Iterable[str] | None,
    ) -> None:
        if unknown := lists.keys() - set(LISTS):
            raise InputError(
                f'A selection has no "{min(unknown)}": use {listed([*LISTS, "start", "end"], 20)}.'
            )
        values: dict[str, Any] = {"start": periods.checked(start), "end": periods.checked(end)}
        for name in LISTS:
            given = lists.get(name) or ()
            values[name] = tuple(dict.fromkeys([given] if isinstance(given, str) else given))
        vars(self).update(values, others=others and any(values[name] for name in VISITORS))
        if self.start and self.end and periods.first_day(self.start) > periods.last_day(self.end):
            raise InputError(f"The period ends ({self.end}) before it starts ({self.start}).")

    @classmethod
    def from_query(cls, query: Mapping[str, Sequence[str]]) -> Selection:
        """Links of version 0.2 said `place` and `year`."""
        lists: dict[str, Any] = {name: list(filter(None, query.get(name, ()))) for name in LISTS}
        lists["attraction"] = list(filter(None, query.get("place", ()))) or lists["attraction"]
        years = sorted(query.get("year", ())) or [""]
        start, end = query.get("from") or years[:1], query.get("to") or years[-1:]
        return cls(start=start[0], end=end[0], others="others" in query, **lists)

    def query(self) -> dict[str, list[str]]:
        single = {"from": self.start, "to": self.end, "others": "yes" * self.others}
        lists = {name: list(getattr(self, name)) for name in LISTS if getattr(self, name)}
        return lists | {name: [value] for name, value in single.items() if value}

    def but(self, **changes: Any) -> Selection:
        return Selection(**dataclasses.asdict(self) | changes)

    def during(self, period: Period) -> Selection:
        return self.but(start=period.start, end=period.end)

    @property
    def period(self) -> Period:
        return Period(self.start, self.end)

    @property
    def visitors(self) -> dict[str, tuple[str, ...]]:
        return {name: getattr(self, name) for name in VISITORS if getattr(self, name)}

    @property
    def places(self) -> Selection:
        return Selection(attraction=self.attraction, group=self.group)

    def place_name(self) -> str:
        groups = ["Our destination"] * (OURS in self.group) + [name for name in self.group if name != OURS]
        return listed([*groups, *self.attraction], 4) or "Our destination"

    def filter_names(self) -> list[str]:
        """The visitors and the period, as labels."""
        names = [listed(list(map(VISITORS[name].spell, values)), 4) for name, values in self.visitors.items()]
        names = [f"Everyone but {', '.join(names)}"] if self.others else names
        return names + [_capital(self.period.words())] * any(self.period)

    def named_among(self, selections: Collection[Selection]) -> tuple[str, str]:
        """A label, and a phrase to follow "reviews", that tell it from the others."""
        labels, phrases = [], []
        if len({one.places for one in selections}) > 1:
            labels.append(self.place_name())
            phrases.append(
                "at our attractions"
                if labels[0] == "Our destination"
                else f"{'at' if self.attraction else 'in'} {labels[0]}"
            )
        for name, field in VISITORS.items():
            if len({(getattr(one, name), one.others) for one in selections}) > 1 and not self.others:
                spelled = listed(list(map(field.spell, getattr(self, name))), 4)
                labels += [spelled] * bool(spelled)
                if name == "origin":
                    spelled = listed(list(map(country_in_a_sentence, self.origin)), 4)
                phrases += [field.phrase.format(spelled, lower=spelled.lower())] * bool(spelled)
        if self.others:
            labels.append("Everyone else")
            phrases.append("by everyone else")
        if len({one.period for one in selections}) > 1 and any(self.period):
            labels.append(_capital(self.period.words()))
            phrases.append(self.period.phrase())
        return ", ".join(labels) or "All", " ".join(phrases) or "overall"


def _capital(words: str) -> str:
    return words[:1].upper() + words[1:]
