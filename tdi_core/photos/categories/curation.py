"""A person's corrections to one attraction's categories."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd
from sqlite_utils import Database

from tdi_core.errors import InputError
from tdi_core.photos.categories import clusters
from tdi_core.store import categories, edits, models, pictures
from tdi_core.store.categories import UNASSIGNED
from tdi_core.wording import counted

LONGEST_NAME = 80


@dataclass(frozen=True)
class Curator:
    """Each method is one edit that `undo` takes back. Categories go by name, and photos by hash."""

    db: Database
    attraction_id: int

    def rename(self, category: str, name: str) -> None:
        category_id = self._category(category)
        name = self._new_name(name, instead_of=category)
        self._record(f"Renamed “{category}” to “{name}”", {category_id: {"name": name}})

    def merge(self, category: str, into: str) -> None:
        source, target = self._category(category), self._category(into)
        if source == target:
            raise InputError("Choose two different categories to merge.")
        self._record(f"Merged “{category}” into “{into}”", {source: {"merged_into": target}, target: {}})

    def hide(self, category: str, hidden: bool = True) -> None:
        """A hidden category's photos count in no share."""
        self._record(
            f"{'Hid' if hidden else 'Restored'} “{category}”", {self._category(category): {"hidden": hidden}}
        )

    def move(self, photos: Iterable[str], to: str | None) -> None:
        """To a category, or with None out of any."""
        ids, target = self._photos(photos), None if to is None else self._category(to)
        summary = f"Moved {counted(len(ids), 'photo')} to “{to or UNASSIGNED}”"
        self._record(summary, {} if target is None else {target: {}}, ids, target)

    def create(self, name: str, photos: Iterable[str]) -> None:
        ids, name = self._photos(photos), self._new_name(name)
        target = categories.add(self.db, self.attraction_id, "")
        self._record(
            f"Made “{name}” from {counted(len(ids), 'photo')}", {target: {"name": name}}, ids, target
        )

    def split(self, category: str, name: str) -> None:
        """The smaller of the category's two halves becomes `name`."""
        source, name = self._category(category), self._new_name(name)
        members = self._placed().query("category_id == @source and copy_of.isna()")
        if len(members) < 2:
            raise InputError(f"“{category}” has only one photo, so it cannot be split.")
        encoder = models.info(self.db, categories.model_name(self.attraction_id)).get("encoder", "")
        if pictures.without_vector(self.db, encoder, members.hash):
            raise InputError("This attraction has changed: run `tdi build` before splitting.")
        ids = members.index[clusters.halves(pictures.vectors(self.db, encoder, members.hash.tolist()))]
        target = categories.add(self.db, self.attraction_id, "")
        self._record(f"Split “{name}” from “{category}”", {source: {}, target: {"name": name}}, ids, target)

    def undo(self) -> None:
        if edits.undo(self.db, self.attraction_id) is None:
            raise InputError("There is no edit to undo.")

    def _record(self, summary: str, changes: dict, moved: Iterable[int] = (), to: int | None = None) -> None:
        edits.record(self.db, self.attraction_id, summary, changes, moved, to)

    def _placed(self) -> pd.DataFrame:
        return categories.placed(self.db, self.attraction_id).query("placed")

    def _category(self, name: str) -> int:
        found = self._placed().query("category == @name").category_id
        if found.empty:
            raise InputError(f"This attraction has no category called “{name}”.")
        return int(found.iloc[0])

    def _photos(self, hashes: Iterable[str]) -> list[int]:
        placed, wanted = self._placed(), set(hashes)
        if not wanted:
            raise InputError("Choose at least one photo.")
        if unknown := wanted - set(placed.hash):
            raise InputError(
                f"{len(unknown)} of the chosen photos are not among this attraction's built photos."
            )
        chosen = placed[placed.hash.isin(wanted)]
        return sorted(set(chosen.copy_of.fillna(chosen.index.to_series())))

    def _new_name(self, name: str, instead_of: str = "") -> str:
        name = " ".join(name.split())
        if not 0 < len(name) <= LONGEST_NAME:
            raise InputError(f"A category needs a name of 1 to {LONGEST_NAME} characters.")
        taken = {UNASSIGNED, *self._placed().category.dropna()} - {instead_of}
        if name.casefold() in {other.casefold() for other in taken}:
            raise InputError(
                f"Another category is already called “{name}”: choose another name, or merge them."
            )
        return name
