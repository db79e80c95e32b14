"""Photos and reviews as the sum of what imports said of them.

Every import adds a version to each item that it holds, and an item's row follows from its versions alone.
So undoing an import is dropping its versions, whatever came before or after it.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar, NamedTuple

from sqlite_utils import Database

from tdi_core.store.database import AMONG, as_list

Row = dict[str, Any]  # by column, without the empty ones
KEEP_FIRST = ("file", "visitor")
OF_THE_WORDS = ("title", "language", "translation")


class Version(NamedTuple):
    part: int
    attraction: int | None  # as imported, before any merge
    said: Row
    marks: tuple


class Change(NamedTuple):
    item: int
    before: Row | None
    after: Row | None


class Ledger:
    """Some items' versions, to be changed in memory and then saved, or only looked at."""

    table: ClassVar[str]
    versions_table: ClassVar[str]
    columns: ClassVar[tuple[str, ...]]

    def __init__(self, db: Database, roots: Mapping[int, int], replaced: set[int]) -> None:
        """`roots` gives what each attraction was merged into. The `replaced` parts do not count."""
        self.db, self.roots, self.replaced = db, roots, replaced
        self.versions: dict[int, list[Version]] = {}
        self.stored: dict[int, Row] = {}
        self._stored_versions: dict[int, dict[int, tuple]] = {}
        last = f"""SELECT max(coalesce((SELECT seq FROM sqlite_sequence WHERE name = '{self.table}'), 0),
            coalesce((SELECT max(item_id) FROM {self.versions_table}), 0))"""
        self._last_id: int = db.execute(last).fetchone()[0]

    def load(self, **wanted: Iterable[Any]) -> None:
        """The items that have a version with any of these values, by column."""
        where = " OR ".join(f"{column} {AMONG}" for column in wanted)
        sql = f"SELECT DISTINCT item_id FROM {self.versions_table} WHERE {where}"
        lists = [as_list(values) for values in wanted.values()]
        found = self.db.execute(sql, lists) if set(lists) != {"[]"} else ()
        items = [as_list(item for (item,) in found if item not in self.versions)]
        names = ("attraction_id", *self.columns)
        for item, *values in self.db.execute(
            f"SELECT id, {', '.join(names)} FROM {self.table} WHERE id {AMONG}", items
        ):
            self.stored[item] = filled(dict(zip(names, values, strict=True)))
        for record in self.db.execute(
            f"SELECT * FROM {self.versions_table} WHERE item_id {AMONG} ORDER BY 1, 2", items
        ):
            item, part, attraction, differs = record[:4]
            said = self.stored.get(item, {}) | (json.loads(differs) if differs else {})
            said.pop("attraction_id", None)
            self.versions.setdefault(item, []).append(Version(part, attraction, filled(said), record[4:]))
            self._stored_versions.setdefault(item, {})[part] = record

    def add(self, item: int | None, version: Version) -> int:
        """To an item, or as a new one. Of a part's versions of one item, the first counts."""
        if item is None:
            item = self._last_id = self._last_id + 1
        versions = self.versions.setdefault(item, [])
        if all(other.part != version.part for other in versions):
            versions.append(version)
        return item

    def join(self, item: int, into: int) -> None:
        for version in self.versions[item]:
            self.add(into, version)
        self.versions[item] = []

    def drop(self, unwanted: Callable[[Version], bool]) -> set[int]:
        """Drop versions, and return their items. Details about a photo go with the last that brought it."""
        items = {item for item, versions in self.versions.items() if any(map(unwanted, versions))}
        for item in items:
            kept = [version for version in self.versions[item] if not unwanted(version)]
            self.versions[item] = kept if any("file" in version.said for version in kept) else []
        return items

    def forget(self, attractions: set[int]) -> None:
        """Drop the items that are there. Those that once were now say that they never have been."""
        for item, versions in self.versions.items():
            now = self.latest(item)[0]
            self.versions[item] = [
                version._replace(attraction=now) if version.attraction in attractions else version
                for version in (() if now in attractions else versions)
            ]

    def counting(self, item: int) -> list[Version]:
        return [version for version in self.versions[item] if version.part not in self.replaced]

    def latest(self, item: int) -> tuple[int | None, str | None]:
        """The attraction, before any merge, and the source that it was last given."""
        versions = self.counting(item)[::-1] or self.versions[item][::-1]
        return (
            next(filter(None, (version.attraction for version in versions)), None),
            next(filter(None, (version.said.get("source") for version in versions)), None),
        )

    def root(self, attraction: int | None) -> int | None:
        return self.roots.get(attraction, attraction) if attraction else None

    def rows(self) -> dict[int, Row | None]:
        """What each loaded item's row should be."""
        return {item: self._sum(self.counting(item)) for item in self.versions}

    def _sum(self, versions: list[Version]) -> Row | None:
        """Later versions add and change details, and take none away."""
        row: Row = {}
        for version in sorted(versions, key=lambda version: version.part) if versions[1:] else versions:
            row = _updated(row, version.said) if row else dict(version.said)
            if version.attraction:
                row["attraction_id"] = self.root(version.attraction)
        return row if "file" in row else None  # a table about photos brings none

    def changes(self) -> list[Change]:
        pairs = ((item, self.stored.get(item), row) for item, row in self.rows().items())
        return [Change(*pair) for pair in pairs if pair[1] != pair[2]]

    def save(self, changes: list[Change]) -> None:
        names = ("attraction_id", *self.columns)
        self._delete([change.item for change in changes if change.before and not change.after])
        self._update([change for change in changes if change.before and change.after], names)
        self._insert([change for change in changes if not change.before], names)
        self._save_versions(self.stored | {change.item: change.after or {} for change in changes})

    def _delete(self, items: list[int]) -> None:
        self.db.execute(f"DELETE FROM {self.table} WHERE id {AMONG}", [as_list(items)])

    def _insert(self, changes: list[Change], names: tuple[str, ...]) -> None:
        self.db.conn.executemany(
            f"INSERT INTO {self.table} (id, {', '.join(names)}) VALUES (?{', ?' * len(names)})",
            ((item, *map(after.get, names)) for item, _, after in changes if after),
        )

    def _update(self, changes: list[Change], names: tuple[str, ...]) -> None:
        self.db.conn.executemany(
            f"UPDATE {self.table} SET {', '.join(f'{name} = ?' for name in names)} WHERE id = ?",
            ((*map(after.get, names), item) for item, _, after in changes if after),
        )

    def _save_versions(self, rows: Mapping[int, Row]) -> None:
        """Each is stored as its difference from the row, so that a text is kept once."""
        gone, new = [], []
        for item, versions in self.versions.items():
            row, stored = rows.get(item, {}), dict(self._stored_versions.get(item, ()))
            for part, attraction, said, marks in versions:
                record = (item, part, attraction, _difference(row, said), *marks)
                if stored.pop(part, None) != record:
                    new.append(record)
            gone += [(item, part) for part in stored]
        self.db.conn.executemany(f"DELETE FROM {self.versions_table} WHERE item_id = ? AND part_id = ?", gone)
        if new:
            values = ", ".join("?" * len(new[0]))
            self.db.conn.executemany(f"INSERT OR REPLACE INTO {self.versions_table} VALUES ({values})", new)


class Reviews(Ledger):
    table, versions_table = "reviews", "review_versions"
    columns = (
        *("file", "rating", "date", "visitor", "origin", "language", "trip_type", "platform"),
        *("external_id", "link", "photo_links", "title", "text", "translation"),
    )


class Photos(Ledger):
    table, versions_table = "photos", "photo_versions"
    columns = (
        *("hash", "source", "file", "date", "visitor", "origin", "language", "trip_type", "platform"),
        *("link", "credit", "licence", "review", "labels"),
    )

    def load(self, **wanted: Iterable[Any]) -> None:
        """With all others of the same content, which may turn out to be their twins."""
        super().load(**wanted)
        super().load(hash={versions[0].marks[0] for versions in self.versions.values() if versions})

    def rows(self) -> dict[int, Row | None]:
        """An attraction holds a photo once from each source: the first of such twins stands for all."""
        rows, twins = super().rows(), defaultdict(list)
        for item, row in sorted(rows.items()):
            if row:
                twins[row["attraction_id"], row["hash"], row["source"]].append(item)
        for (attraction, _, source), (first, *others) in twins.items():
            if others:
                together = self._sum(
                    [version for item in (first, *others) for version in self.counting(item)]
                )
                rows[first] = (together or {}) | {"attraction_id": attraction, "source": source}
                rows |= dict.fromkeys(others)
        return rows

    def _update(self, changes: list[Change], names: tuple[str, ...]) -> None:
        """Photos may swap places, which row-by-row updates would take for duplicates."""
        self._delete([change.item for change in changes])
        self._insert(changes, names)


def filled(values: Mapping[str, Any]) -> Row:
    return {name: value for name, value in values.items() if value is not None}


def _updated(row: Row, said: Row) -> Row:
    kept = {name: row[name] for name in KEEP_FIRST if name in row}
    if not said.get("text"):  # an export of stars alone
        kept |= {name: row[name] for name in ("text",) if name in row}
    elif said["text"] != row.get("text"):
        row = {name: value for name, value in row.items() if name not in OF_THE_WORDS}
    date, known = said.get("date", ""), row.get("date", "")
    if len(date) < len(known) and (known.startswith(date) or len(date) == len("2024")):
        kept["date"] = known  # "a year ago" is less exact than the day that it once was
    return row | said | kept


def _difference(row: Row, said: Row) -> str | None:
    differs = {name: value for name, value in said.items() if row.get(name) != value}
    differs |= dict.fromkeys(sorted(row.keys() - said.keys() - {"attraction_id"}))
    return json.dumps(differs, ensure_ascii=False) if differs else None
