"""Which photo each row of a metadata or annotation table means."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tdi_core.ingest.records import PhotoDetails


class Known(NamedTuple):
    item: int
    path: str
    hash: str
    attraction: int | None


class PhotoFiles:
    """The photos of this import by their full paths, and the stored ones by what is kept of theirs."""

    def __init__(self, fresh: Iterable[Known], stored: Iterable[Known]) -> None:
        self._fresh, self._stored = defaultdict(list), defaultdict(list)
        for photo in fresh:
            for ending in _endings(photo.path):
                self._fresh[ending].append(photo)
        for photo in stored:
            self._stored[_endings(photo.path)[-1]].append(photo)

    def find(
        self, rows: Sequence[PhotoDetails], attractions: Sequence[int | None], table: str
    ) -> list[list[Known] | str]:
        """For each row its photos, or why there are none. `table` is where the table lies."""
        named = [self._named(row.file, table) for row in rows]
        own = [
            [photo for photo in photos if wanted and photo.attraction == wanted]
            for photos, wanted in zip(named, attractions, strict=True)
        ]
        # Attractions may each have a "1.jpg": a photo takes the rows of one attraction only.
        claims = [*(photos * (len(photos) == 1) for photos in named), *own]
        claimed = {
            photo.item: row.attraction
            for row, photos in zip([*rows, *rows], claims, strict=True)
            for photo in photos
            if row.attraction
        }
        answers: list[list[Known] | str] = []
        for row, photos, agreeing in zip(rows, named, own, strict=True):
            found = agreeing or [
                one for one in photos if row.attraction in (None, claimed.get(one.item, row.attraction))
            ]
            if len({photo.hash for photo in found}) > 1:
                answers.append(f'Several photos are called "{row.file}": put the folder before the name.')
            else:
                answers.append(found or f'No photo is called "{row.file}": import the photo first.')
        return answers

    def _named(self, file: str, table: str) -> list[Known]:
        """Beside the table, else any whose path ends so, in any letter case."""
        beside, endings = posixpath.normpath(posixpath.join(posixpath.dirname(table), file)), _endings(file)
        is_absolute = re.match(r"/|\w+:", file)  # and perhaps from another computer
        tries = [_endings(beside)[0], *(endings if is_absolute else endings[:1])]
        return next(filter(None, map(self._fresh.get, tries)), None) or [
            photo
            for photo in self._stored.get(endings[-1], ())
            if endings[0] in (own := _endings(photo.path)) or own[0] in endings
        ]


def _endings(path: str) -> list[str]:
    parts = path.replace("\\", "/").casefold().strip("/").split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]
