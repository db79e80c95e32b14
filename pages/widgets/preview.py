"""What an import would do, table by table and folder by folder, with the means to change it."""

import dataclasses
from dataclasses import asdict
from typing import Any

import pandas as pd
import streamlit as st

from pages.widgets import gallery
from pages.widgets.text import plain
from tdi_core import Choice
from tdi_core.importing.summary import UNNAMED, Destination, ImportSummary, PartSummary, Skipped
from tdi_core.wording import counted

PARTS, PLACES = 12, 9  # to a page
MAIN_FIELDS = {
    "reviews": ("text", "rating", "date", "origin", "attraction"),
    "details": ("file", "attraction"),
}
LABELS = {
    "date": "Date of the visit",
    "written": "Date of writing",
    "date_dmy": "Date, day first",
    "date_mdy": "Date, month first",
    "exported": "Date of the export",
    "attraction": "Place column",
    "origin": "Visitor’s home",
    "id": "Review’s id",
    "link": "Its link",
    "file": "Photo’s file",
}
NOUNS = {"reviews": "review", "photos": "photo", "details": "row"}


def show(summary: ImportSummary, choices: dict[str, Choice], known: list[str]) -> None:
    """Those that need a look come first. A change goes into `choices`."""
    first_look = st.session_state.setdefault("doubtful", {})  # so that a card stays put when it is settled
    for part in summary.parts:
        first_look.setdefault(part.key, bool(part.problem or part.notes))
    parts = sorted(summary.parts, key=lambda part: not first_look[part.key])
    for part in gallery.paged(pd.DataFrame({"part": parts}), "parts", PARTS).part:
        _Card(part, choices, known).draw()
    skipped_table(summary.skipped, "Will be skipped")


def skipped_table(skipped: list[Skipped], title: str) -> None:
    if skipped:
        rows = pd.DataFrame(map(asdict, skipped))[["file", "row", "reason"]].astype({"row": "Int64"})
        with st.expander(f"{title}: {len(rows):,}", icon=":material/warning:"):
            st.dataframe(rows.rename(columns=str.capitalize), hide_index=True, placeholder="")


@dataclasses.dataclass
class _Card:
    part: PartSummary
    choices: dict[str, Choice]
    known: list[str]

    @property
    def choice(self) -> Choice:
        return self.choices.get(self.part.key, Choice())

    def draw(self) -> None:
        part = self.part
        about = {"reviews": "Reviews", "photos": "Photos", "details": "A table about photos"}[part.kind]
        card = st.card(plain(part.label), caption=about + " · read as you chose last time" * part.remembered)
        with card.header_extras:
            included = not self.choice.leave_out
            st.toggle("Import", included, **self._widget("on", included, lambda on: {"leave_out": not on}))
        if not included:
            return
        with card:
            for note in filter(None, (part.problem, *part.notes)):
                st.warning(plain(note.text), icon=":material/help:")
            if part.kind != "photos":
                self._columns()
            places = gallery.paged(pd.DataFrame({"place": part.attractions}), f"places/{part.key}", PLACES)
            grid = st.grid(3, min_column_width=260)
            for place in places.place:
                if place.name or part.kind == "reviews":
                    with grid.container(gap="xxsmall"):
                        self._destination(place)
            if part.kind == "photos":
                official = part.source == "official"
                grid.container(height="stretch", vertical_alignment="center").toggle(
                    "These are our own photos",
                    official,
                    help="They are compared with visitors’ photos, and never counted among them.",
                    **self._widget(
                        "source", official, lambda on: {"source": "official" if on else "visitor"}
                    ),
                )

    def _columns(self) -> None:
        part = self.part
        doubted = [note.field for note in (part.problem, *part.notes) if note and note.field]
        doubted += ["date_mdy"] * ("date_dmy" in doubted)
        main = dict.fromkeys([*MAIN_FIELDS[part.kind], *part.columns, *doubted])
        if "date" not in part.columns and part.columns.keys() & {"written", "date_dmy", "date_mdy", "year"}:
            main.pop("date", None)
        grid = st.grid(5, min_column_width=170)
        more = st.expander("More columns", key=f"more/{part.key}").grid(5, min_column_width=170)
        for name in dict.fromkeys([*main, *part.fields]):
            with (grid if name in main else more).container(gap="xxsmall"):
                self._column(name)

    def _column(self, name: str) -> None:
        used, samples = list(self.part.columns.get(name, ())), self.part.samples
        label, options = (
            LABELS.get(name, name.replace("_", " ").capitalize()),
            list(dict.fromkeys([*samples, *used])),
        )

        def chosen(value: list[str] | str | None) -> dict[str, Any]:
            headers = [value] if isinstance(value, str) else value or []
            others = {key: own for key, own in self.choice.columns.items() if not set(own) & set(headers)}
            return {"columns": others | {name: headers}}

        common = {"placeholder": "None", **self._widget(f"column/{name}", used, chosen)}
        if self.part.fields.get(name):
            st.multiselect(label, options, used, **common)
        else:  # only a box that begins empty can be cleared
            st.session_state.setdefault(common["key"], used[0] if used else None)
            st.selectbox(label, options, None, accept_new_options=name == "exported", **common)
        for value in [value for header in used for value in samples.get(header, [])][:2]:
            st.caption(plain(value if len(value) < 45 else f"{value[:42]}…"))

    def _destination(self, place: Destination) -> None:
        name = "" if place.name == UNNAMED else place.name
        st.selectbox(
            plain(f"Attraction for “{place.found}”")
            if len(self.part.attractions) > 1 and place.found
            else "Attraction",
            options := sorted({*self.known, name} - {""}, key=str.casefold),
            options.index(name) if name else None,
            placeholder="Choose or type a name",
            accept_new_options=True,
            **self._widget(
                f"name/{place.found}",
                name,
                lambda new: {"names": {**self.choice.names, place.found: new or ""}},
            ),
        )
        if name:
            badge = ":green-badge[Known attraction]" if place.known else ":orange-badge[New attraction]"
            changed = f", {place.changed:,} updated or moved" * bool(place.changed)
            st.caption(f"{badge} {counted(place.rows, NOUNS[self.part.kind])}, {place.new:,} new{changed}")

    def _widget(self, name: str, value: object, changes: Any) -> dict[str, Any]:
        """A widget that always shows what will really be used: a new value makes it a new widget."""
        key = f"{self.part.key}/{name}/{value}"

        def remember() -> None:
            self.choices[self.part.key] = dataclasses.replace(
                self.choice, **changes(st.session_state.pop(key))
            )

        return {"key": key, "on_change": remember}
