"""The attractions that an import's names mean: known ones, or new ones that it would add."""

from sqlite_utils import Database

from tdi_core.ingest import names
from tdi_core.store import attractions, imports


class Places:
    def __init__(self, db: Database) -> None:
        self.roots, self.new = attractions.roots(db), dict[int, str]()
        self._ids, self._shown = attractions.keys(db), attractions.names(db)
        self._names = {row["id"]: row["name"] for row in db.table("attractions").rows}
        self._next_id = imports.next_id(db, "attractions")
        self._cores: dict[str, set[int]] | None = None

    def name(self, attraction_id: int) -> str:
        return self._names[self.roots.get(attraction_id, attraction_id)]

    def is_known(self, attraction_id: int) -> bool:
        return self.roots.get(attraction_id) in self._shown

    def exists(self, attraction_id: int | None) -> bool:
        return attraction_id in self._names

    def called(self, name: str) -> int | None:
        """One that users see, or that this import adds."""
        found = self._ids.get(attractions.key(name))
        return found if found and (found in self.new or self.is_known(found)) else None

    def like(self, name: str, *, or_new: bool) -> int | None:
        """The one attraction that "Fort (1)" or "Fort June" continues."""
        if self._cores is None:
            self._cores = {}
            for key, attraction_id in self._ids.items():
                if self.is_known(attraction_id):
                    self._cores.setdefault(names.core(key), set()).add(self.roots[attraction_id])
        core = names.core(name)
        found = set(self._cores.get(core, ()))
        found |= {key for key, other in self.new.items() if or_new and names.core(other) == core}
        return found.pop() if len(found) == 1 else None

    def get(self, name: str) -> int:
        key = attractions.key(name)
        if key not in self._ids:
            self._ids[key], self._next_id = self._next_id, self._next_id + 1
            self._names[self._ids[key]] = self.new[self._ids[key]] = attractions.tidy(name)
        return self._ids[key]
