"""A workspace's contents at one moment, kept in memory until its revision changes."""

import datetime
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property, lru_cache

import pandas as pd
from sqlite_utils import Database

from tdi_core import settings
from tdi_core.errors import InputError
from tdi_core.groups import OURS
from tdi_core.results.reviews import sentences_with
from tdi_core.results.selection import VISITORS, Selection
from tdi_core.results.view import View
from tdi_core.store import attractions, facts, readings, snapshot
from tdi_core.store.columns import tally

Opener = Callable[[], AbstractContextManager[Database]]
WORKSPACES = 2  # the user's own and the sample
VIEWS = 24  # most are one attraction's; one of a whole large workspace takes 20 MB
SEARCHES = 16
_latest: dict[str, "Dataset"] = {}  # by path, the last used last
_opening = threading.Lock()


class Dataset:
    def __init__(self, db: Database, opener: Opener) -> None:
        with db.atomic():
            self.revision, self.data = facts.get(db, "revision"), snapshot.read(db)
            self.home_country = settings.read(db).home_country
            self.everything = View.of(self.data, self.home_country)
            roots = attractions.roots(db)
            self._names = {
                key: self.data.attractions.get(roots[own]) for key, own in attractions.keys(db).items()
            }
        self.open, self.view = opener, lru_cache(VIEWS)(self._view)
        self.containing, self.waiting = lru_cache(SEARCHES)(self._containing), self.data.waiting()

    @classmethod
    def current(cls, name: str, opener: Opener) -> "Dataset":
        with opener() as db, _opening:
            kept = _latest.pop(name, None)
            if kept and kept.revision != facts.get(db, "revision"):
                kept.view.cache_clear()  # its memory is free before the next is read
                kept = None
            _latest[name] = kept = kept or cls(db, opener)
            for other in list(_latest)[:-WORKSPACES]:
                del _latest[other]
            return kept

    def resolved(self, selection: Selection) -> Selection:
        """With the names and codes that the workspace uses. An attraction's earlier names work too."""
        lists = {
            name: [self._visitor_value(name, value) for value in values]
            for name, values in selection.visitors.items()
        }
        groups = {attractions.key(group): group for group in (OURS, *self.data.groups.values())}
        for name, known in (("attraction", self._names), ("group", groups)):
            lists[name] = []
            for value in getattr(selection, name):
                if not (found := known.get(attractions.key(value))):
                    raise InputError(f'There is no {name} called "{value}".')
                lists[name].append(found)
        if lists["group"] == [OURS] and not lists["attraction"]:
            lists["group"] = []
        return selection.but(**lists)

    def attractions(self, selection: Selection) -> list[str]:
        groups = selection.group or (() if selection.attraction else (OURS,))
        members = [name for name, group in sorted(self.data.groups.items()) if group in groups]
        return list(dict.fromkeys([*selection.attraction, *members]))

    @cached_property
    def choices(self) -> dict[str, list[str]]:
        """The values of each visitor field that has any, the commonest first."""
        choices, view = {}, self.everything
        for name in VISITORS:
            counts = pd.concat([tally(rows[name]) for rows in (view.photos, view.reviews) if name in rows])
            choices[name] = (
                counts.groupby(level=0).sum().sort_values(ascending=False, kind="stable").index.tolist()
            )
        return {name: values for name, values in choices.items() if values}

    def _view(self, selection: Selection) -> View:
        """Each step is kept, as the next selection usually differs in one."""
        if any(selection.period):
            return self.view(selection.but(start="", end="")).during(selection.period)
        if selection.visitors:
            return self.view(selection.places).of_visitors(selection)
        names = self.attractions(selection)
        return self.everything if len(names) == len(self.data.groups) else self.everything.at(names)

    def _containing(self, words: str, whole_word: bool) -> pd.DataFrame:
        with self.open() as db:
            return sentences_with(readings.all_texts(db, words), words, whole_word)

    def _visitor_value(self, name: str, value: str) -> str:
        """A code or its name, in any letter case. A country or language need not be in the data."""
        field, known = VISITORS[name], self.choices.get(name, [])
        for option in known:
            if value.strip().casefold() in (option.casefold(), field.spell(option).casefold()):
                return option
        code = value.strip().upper().replace("UK", "GB") if name == "origin" else value.strip().lower()
        if name in ("origin", "language") and field.spell(code) != code:
            return code
        raise InputError(f'No photo or review has "{value}" as its {field.lacking}.')


def date_range(rows: pd.DataFrame) -> tuple[str, str] | None:
    """The oldest and the newest date. One in the future is a slip of the pen."""
    today = str(datetime.date.today())
    dates = [date for date in tally(rows.date).index if date <= today]
    return (min(dates), max(dates)) if dates else None
