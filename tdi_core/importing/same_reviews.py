"""Which rows of a table are reviews that the workspace already holds."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from tdi_core.ingest.marks import Marks, is_short
from tdi_core.store.ledger import Reviews, Row, Version

Held = tuple[int, Version]  # an item, and one of its versions
# Rows with the same words are paired by these details, the surest pairs first.
PASSES = (("visitor", "date", "rating", "origin"), ("visitor",), ("date", "rating"), ("rating",), ())
MOST_TRIED = 50  # for one row in one pass; thousands of people give five stars and no words
LOOPED_ROWS = 50
# So many texts that stand once here and once there, never by the same author, mean that the two exports
# name authors differently: one by name and one by id, say.
OTHER_NAMING = 5
FEWEST_SHARED, LEAST_SHARED_PART = 3, 0.05  # people do paste one text under two attractions


class SameReviews:
    def __init__(self, ledger: Reviews) -> None:
        self.ledger = ledger
        self._by_words: defaultdict[int, list[Held]] = defaultdict(list)
        self._by_mark: defaultdict[int, list[Held]] = defaultdict(list)
        self._indexed: set[tuple[int, int]] = set()
        self._unindexed: list[int] = []
        self._seen = 0  # of the ledger's items
        self._joined: dict[int, int] = {}

    def load(self, marks: Sequence[Marks]) -> None:
        """Ahead of each table."""
        self.ledger.load(
            words={one.words for one in marks},
            id_mark={one.id for one in marks if one.id},
            link_mark={one.link for one in marks if one.link},
        )
        self._index(self._unindexed + list(itertools.islice(self.ledger.versions, self._seen, None)))
        self._unindexed, self._seen = [], len(self.ledger.versions)

    def _index(self, items: list[int]) -> None:
        for item in items:
            for version in self.ledger.versions[item]:
                if (item, version.part) not in self._indexed:
                    self._indexed.add((item, version.part))
                    self._by_words[version.marks[0]].append((item, version))
                    for mark in filter(None, version.marks[1:]):
                        self._by_mark[mark].append((item, version))

    def continued(self, rows: Sequence[tuple[Row, Marks]], earlier: set[int]) -> int | None:
        """The attraction that these rows are already known from, if there clearly is one."""
        votes: Counter[int | None] = Counter()
        sure = False
        for said, marks in rows:
            own = [
                (version, version.part in earlier or _agree(marks, version.marks))
                for _, version in self._by_words.get(marks.words, [])[-MOST_TRIED:]
                if version.part in earlier or version.part not in self.ledger.replaced
            ]
            if found := [one for one in own if one[1] or not is_short(said["text"])]:
                version, certain = max(found, key=lambda one: (one[1], one[0].part))
                if certain or _same_author(said, version.said) is not False:
                    votes[self.ledger.root(version.attraction)] += 1
                    sure |= certain
        if not votes:
            return None
        attraction, count = votes.most_common(1)[0]
        enough = sure or count >= min(max(FEWEST_SHARED, LEAST_SHARED_PART * len(rows)), len(rows) / 2)
        return attraction if enough and count >= 0.8 * votes.total() else None

    def add(self, rows: Sequence[Version], earlier: set[int]) -> list[int]:
        """Each row's item. A review that is held stands for at most one review of the table.

        `earlier` are the parts that had the same content.
        """
        firsts: dict[Hashable, int] = {}
        first_of = [firsts.setdefault(key, row) for row, key in enumerate(_repeat_keys(rows))]
        found = {row: item for row in firsts.values() if (item := self._by_id_or_link(rows[row]))}
        open_rows = [
            row for row in firsts.values() if row not in found and rows[row].marks[0] in self._by_words
        ]
        found |= self._by_author_and_words(
            {row: rows[row] for row in open_rows}, set(found.values()), earlier
        )
        items = {row: self.ledger.add(self._now(found.get(row)), rows[row]) for row in firsts.values()}
        self._unindexed = list(items.values())
        return [items[first] for first in first_of]

    def twins(self, items: list[int], others: list[int]) -> dict[int, int]:
        """Which of the loaded `items` are the same review as one of the `others`."""
        self._index(others)
        rows = {
            item: self.ledger.counting(item)[-1]._replace(said=self.ledger.stored[item]) for item in items
        }
        found = {item: other for item, row in rows.items() if (other := self._by_id_or_link(row))}
        rows = {item: row for item, row in rows.items() if item not in found}
        found |= self._by_author_and_words(rows, set(found.values()), set())
        return {item: self._now(other) or other for item, other in found.items()}

    def _now(self, item: int | None) -> int | None:
        return self._now(self._joined[item]) if item in self._joined else item

    def _by_id_or_link(self, row: Version) -> int | None:
        """A row that has the id of one review and the link of another shows that the two are one."""
        held = [one for mark in row.marks[1:] if mark for one in self._by_mark.get(mark, ())]
        items = {
            self._now(item) or item
            for item, version in held
            if version.part not in self.ledger.replaced and not self._is_coincidence(row, version)
        }
        first, *others = sorted(items) or [0]
        for other in others:
            self.ledger.join(other, first)
            self._joined[other] = first
        return first or None

    def _is_coincidence(self, row: Version, other: Version) -> bool:
        """Two surveys may number their rows alike, and a link may be that of the place's page."""
        if row.marks[0] == other.marks[0] and not is_short(row.said["text"]):
            return False
        author = _same_author(row.said, other.said)
        if author is False and not (row.marks[1] and row.marks[1] == other.marks[1]):
            return True
        elsewhere = self.ledger.root(row.attraction) != self.ledger.root(other.attraction)
        return elsewhere and not author and row.marks[0] != other.marks[0]

    def _by_author_and_words(
        self, rows: dict[int, Version], taken: set[int], earlier: set[int]
    ) -> dict[int, int]:
        """Within the attraction, or anywhere among the reviews that only this same table had brought."""
        ledger, found = self.ledger, dict[int, int]()
        held = [
            (self._now(item) or item, version)
            for words in {row.marks[0] for row in rows.values()}
            for item, version in reversed(self._by_words[words])
        ]
        current = [one for one in held if one[1].part not in ledger.replaced]
        former = [one for one in held if one[1].part in earlier and not ledger.counting(one[0])]
        authors_count = not _name_authors_differently(list(rows.values()), current)
        for details in PASSES:
            for pool in (current, former) if len(found) < len(rows) else ():

                def key(version: Version, details: tuple = details, anywhere: bool = pool is former) -> tuple:
                    place = None if anywhere else ledger.root(version.attraction)
                    return place, version.marks[0], *map(version.said.get, details)

                alike = defaultdict(list)
                for item, version in sorted(pool, key=lambda one: "date" not in one[1].said):
                    if item not in taken:
                        alike[key(version)].append((item, version))
                for number, row in rows.items() if alike else ():
                    candidates = [] if number in found else alike.get(key(row), [])
                    place, tried = len(candidates), 0
                    while place and tried < MOST_TRIED and number not in found:
                        item, version = candidates[place := place - 1]
                        if item in taken:
                            del candidates[place]
                        elif pool is former or _could_be(
                            row, version, ledger.stored.get(item), authors_count
                        ):
                            found[number] = item
                            taken.add(item)
                        else:
                            tried += 1
        return found


def _repeat_keys(rows: Sequence[Version]) -> list[Hashable]:
    """Equal for rows of one table that are one review, scraped twice."""
    short = [is_short(row.said["text"] + row.said.get("title", "")) for row in rows]
    long = [(row.marks[0], row.said.get("date")) for row, is_ in zip(rows, short, strict=True) if not is_]
    looped = len(long) - len(set(long)) > max(LOOPED_ROWS, len(long) / 10)  # it repeats short ones as well

    def key(number: int, row: Version) -> Hashable:
        words, id_mark, link_mark = row.marks
        said = row.said
        if id_mark or link_mark:
            return id_mark or link_mark
        if "visitor" in said and not short[number]:
            return row.attraction, words, said["visitor"]
        anyone_might = short[number] and "visitor" not in said and not looped
        details = map(said.get, ("title", "external_id", *PASSES[0]))
        return row.attraction, words, *details, anyone_might and "external_id" not in said and number + 1

    return [key(number, row) for number, row in enumerate(rows)]


def _agree(one: Sequence[int | None], other: Sequence[int | None]) -> bool:
    return any(a and a == b for a, b in zip(one[1:], other[1:], strict=True))


def _same_author(one: Row, other: Row) -> bool | None:
    return one["visitor"] == other["visitor"] if "visitor" in one and "visitor" in other else None


def _name_authors_differently(rows: list[Version], held: list[Held]) -> bool:
    here = Counter(row.marks[0] for row in rows)
    there = Counter(words for words, _ in {(version.marks[0], item) for item, version in held})
    once = {row.marks[0]: row.said for row in rows if here[row.marks[0]] == there[row.marks[0]] == 1}
    verdicts = [
        _same_author(once[version.marks[0]], version.said)
        for _, version in held
        if version.marks[0] in once and not is_short(version.said["text"])
    ]
    return verdicts.count(False) >= OTHER_NAMING and True not in verdicts


def _could_be(row: Version, other: Version, whole: Row | None, authors_count: bool) -> bool:
    """Of two with the same words. `whole` is all that is known of the other, from any export."""
    said, known = row.said, (whole or {}) | other.said
    author, short = _same_author(said, known) if authors_count else None, is_short(said["text"])
    if author is False:
        return False
    if author and not short:
        return True
    if any(a and b and a != b for a, b in zip(row.marks[1:], other.marks[1:], strict=True)):
        return False
    if author or not short:
        return True
    # "Great!" by nobody in particular: only its details can tell.
    dates = sorted((said.get("date", ""), known.get("date", "")), key=len)
    same = all(said[name] == known[name] for name in ("rating", "origin") if name in said and name in known)
    return same and dates[1].startswith(dates[0])
