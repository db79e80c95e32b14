"""Any selections against each other."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

import pandas as pd

from tdi_core.errors import InputError
from tdi_core.results import findings
from tdi_core.results.contrast import contrast
from tdi_core.results.findings import Finding, Side
from tdi_core.results.measures import COMPARED, MEASURES

if TYPE_CHECKING:
    from tdi_core.results.results import Results

MOST_SIDES = 6


class Comparison:
    """Sides that cover the same attractions are compared within them, at one mix of places."""

    def __init__(self, sides: Sequence["Results"]) -> None:
        selections = [side.selection for side in sides]
        if len(set(selections)) < max(len(sides), 2) or len(sides) > MOST_SIDES:
            raise InputError(f"A comparison takes from two to {MOST_SIDES} different selections.")
        self.sides = list(sides)
        self.labels, self._phrases = map(
            list, zip(*(one.named_among(selections) for one in selections), strict=True)
        )
        self.same_places = len({frozenset(side.attractions) for side in sides}) == 1

    @property
    def title(self) -> str:
        first, *others = self.labels
        return (
            f"{first} against {others[0]}".replace(" against Everyone", " against everyone")
            if len(others) == 1
            else ", ".join(self.labels)
        )

    @property
    def is_adjusted(self) -> bool:
        return self.same_places and len(self.sides[0].attractions) > 1

    @property
    def covers(self) -> str:
        return "; ".join(
            f"{label}: {side.covers}" for label, side in zip(self.labels, self.sides, strict=True)
        )

    @property
    def left_out(self) -> str:
        """Once, where every side leaves out the same."""
        notes = {side.left_out for side in self.sides} - {""}
        return notes.pop() if len(notes) == 1 else ""

    def table(self, measure: str) -> pd.DataFrame:
        """`side`, `label`, `value` with its `low` and `high`, the `rest`'s value, and `p`."""
        table = contrast(
            [side.view for side in self.sides], MEASURES[measure], within_attractions=self.same_places
        )
        return table.assign(side=[self.labels[side] for side in table.side])

    @cached_property
    def findings(self) -> list[Finding]:
        """The real gaps, the largest first."""
        return findings.ranked(self.gaps(""))

    def gaps(self, kind: str, weight: float = 1, *, without_obvious: bool = False) -> list[Finding]:
        sides = [
            Side(partial(getattr, side, "view"), label, phrase, side.attraction)
            for side, label, phrase in zip(self.sides, self.labels, self._phrases, strict=True)
        ]
        others = self._phrases[1] if len(sides) == 2 else "for the others"
        others += " at the same attractions" * self.is_adjusted
        return between(sides, others, kind, weight, self.same_places, without_obvious)


def between(
    sides: Sequence[Side],
    others: str,
    kind: str,
    weight: float,
    same_places: bool,
    without_obvious: bool = False,
) -> list[Finding]:
    """Of two sides, how the first differs. Of more, what each has more of, and its stars either way."""
    views = [side.view() for side in sides]
    whole = {measure: contrast(views, measure, within_attractions=same_places) for measure in COMPARED}
    tables = {
        measure: table[table.side == 0] if len(sides) == 2 else findings.leading(table, measure)
        for measure, table in findings.worth_telling(whole, without_obvious=without_obvious).items()
    }
    return findings.of_gaps(tables, sides.__getitem__, others, kind, weight)  # type: ignore[arg-type]
