"""Attractions, groups, markets, platforms or periods, side by side."""

from typing import Any

import streamlit as st

from pages.widgets import address, downloads, figures, frame, sections
from pages.widgets.text import plain
from tdi_core import InputError, Selection
from tdi_core.groups import ours_first
from tdi_core.results.comparison import MOST_SIDES
from tdi_core.results.periods import Period
from tdi_core.results.photos import likeness_map
from tdi_core.results.results import Results
from tdi_core.results.selection import VISITORS
from tdi_core.sections import of_comparisons
from tdi_core.sections.charts import maps

PLACES, PERIODS, GROUP, EVERYONE_ELSE = "places", "periods", "group:", "others"
KINDS = {
    PLACES: "Places",
    "origin": "Countries",
    "residence": "Domestic and foreign",
    "language": "Languages",
    "trip_type": "Trip types",
    "platform": "Platforms",
    "season": "Seasons",
    PERIODS: "Periods",
}


def on_offer(kind: str, results: Results) -> tuple[dict[str, str], list[str]]:
    """Each side's label by its spelling in the address, and the usual sides. No filter changes either."""
    whole = results.unfiltered()
    if kind == PLACES:
        groups = ours_first(results.library.groups.values())
        named = {
            f"{GROUP}{group}": Selection(group=group).place_name() for group in groups if len(groups) > 1
        }
        chosen = [*results.selection.attraction, *whole.of_all_groups().view.summary.index]
        usual = (
            list(named)[:2]
            or list(dict.fromkeys(chosen))[: max(3, len(results.selection.attraction))][:MOST_SIDES]
        )
        return named | {name: name for name in sorted(results.library.groups, key=str.casefold)}, usual
    if kind == PERIODS:
        periods = {f"{period.start}..{period.end}": name for name, period in whole.periods.items()}
        latest = next(iter(whole.periods.values()))
        usual = [f"{period.start}..{period.end}" for period in (latest, latest.year_before())]
        return {usual[0]: "", usual[1]: latest.year_before().words()} | periods, usual
    options = {value: VISITORS[kind].spell(value) for value in results.library.choices[kind]}
    largest = getattr(results.selection, kind) or whole.reviews[kind].mode().tolist() or list(options)
    return {EVERYONE_ELSE: "Everyone else"} | options, [largest[0], EVERYONE_ELSE]


def as_selections(kind: str, sides: list[str], base: Selection) -> list[Selection]:
    def changes(side: str) -> dict[str, Any]:
        if kind == PLACES:
            group = side.removeprefix(GROUP)
            return {"attraction": (), "group": group} if group != side else {"attraction": side, "group": ()}
        if kind == PERIODS:
            return dict(zip(Period._fields, side.partition("..")[::2], strict=True))
        if side == EVERYONE_ELSE:
            return {kind: [other for other in sides if other != side], "others": True}
        return {kind: side, "others": False}

    return [base.but(**changes(side)) for side in sides]


head = frame.header()
library, asked = head.results.library, next(iter(address.values("by")), PLACES)
kinds = [kind for kind in KINDS if kind == PLACES or len(library.choices.get(kind, ())) > 1]
kinds += [PERIODS] * bool(head.results.of_all_groups().periods)
kind = asked if asked in kinds else PLACES
base = head.results.of_all_groups() if kind == PLACES else frame.at_places(head, one_attraction=True)
frame.begin(head, "Compare", "Any against any, with the real gaps first.", base)
if kind == PERIODS and not base.periods:
    base = base.of_all_groups()
options, usual = on_offer(kind, head.results if kind == PLACES else base)
sides = address.values("compare") or usual
sides = [side for side in sides if side]  # one empty value keeps the box empty


def choose_kind(new: str) -> None:
    address.change(by=[new], compare=[])


st.segmented_control(
    "Compare",
    kinds,
    required=True,
    format_func=KINDS.__getitem__,
    label_visibility="collapsed",
    **address.showing("by", kind, choose_kind),
)
st.multiselect(
    "Sides",
    list(dict.fromkeys([*options, *sides])),
    format_func=lambda side: options.get(side, side),
    max_selections=MOST_SIDES,
    label_visibility="collapsed",
    placeholder="Choose two or more",
    **address.showing("sides", sides[:MOST_SIDES], lambda new: address.change(compare=new or [""])),
)
if len(sides) < 2:
    st.info("Choose at least two.")
    st.stop()
try:
    first, *others = selections = as_selections(kind, sides, base.selection)
    comparison = head.results.but(**vars(first)).against(*others)
except InputError as error:
    st.warning(plain(str(error)))
    st.stop()
name = " · ".join([comparison.title, *head.results.selection.filter_names()])
with head.controls:
    downloads.reports(name, *selections)
if comparison.left_out != base.left_out:
    st.caption(plain(comparison.left_out))

sections.findings(of_comparisons.gaps(comparison), name)
sections.cards(of_comparisons.sides(comparison), name, lambda _: None)
sections.panels(name, *(of_comparisons.measured(comparison, measure) for measure in of_comparisons.TITLES))
if kind == PLACES and all(side.attraction for side in comparison.sides):
    near = likeness_map(base.shares("themes", by_attraction=True), comparison.labels)
    if len(near) > 2:
        with st.card(
            "Which attractions look alike", caption="Those close together have a similar mix of themes."
        ):
            figures.draw(maps.bubble_map(near, comparison.labels), "Which attractions look alike")
