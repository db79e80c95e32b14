"""The tables and folders of photos below the paths of an import. Nothing here knows a workspace."""

import dataclasses
import functools
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from tdi_core.errors import InputError
from tdi_core.ingest import files, limits, names, takeouts
from tdi_core.ingest.files import Entry
from tdi_core.ingest.keys import content_hash
from tdi_core.ingest.photos.decode import check, decode
from tdi_core.ingest.records import Image, Skipped, Source
from tdi_core.ingest.tables.contents import Columns, Contents, understand
from tdi_core.ingest.tables.table import SUFFIXES, Table, read_tables
from tdi_core.running.parallel import CORES, in_parallel
from tdi_core.running.progress import Progress

THREADS = min(4, CORES)  # each may hold a very large photo
IMAGES_A_COMMIT = 200
VIDEOS = (".mp4", ".mov", ".m4v", ".avi", ".mkv", ".webm")
Keep = Callable[[dict[str, Image]], None]


@dataclass(eq=False)
class TableFile:
    """A file's table, or one sheet of it."""

    key: str
    entry: Entry
    table: Table
    content: str
    name: str  # the attraction that its folder, sheet or file name implies; it may be empty
    _read: tuple[object, Contents] | None = None

    @property
    def label(self) -> str:
        return f"{self.entry.file}, sheet {self.table.sheet}" if self.table.sheet else self.entry.file

    @functools.cached_property
    def layout(self) -> str:
        return content_hash(repr(sorted(header.casefold() for header in self.table.columns)).encode())

    def contents(self, chosen: Columns, salt: str) -> Contents:
        """The last reading is kept, as a preview asks again whenever any choice changes."""
        if self._read is None or self._read[0] != (chosen, salt):
            self._read = (dict(chosen), salt), understand(self.table, self.entry.file, chosen, salt)
        return self._read[1]


@dataclass(eq=False)
class PhotoFolder:
    key: str
    label: str
    name: str
    source: Source | None
    photos: list[tuple[Entry, str]] = field(default_factory=list)  # each with its hash


@dataclass(eq=False)
class Scan:
    """What one import holds."""

    path: str
    covers: list[str]  # the locations that it has read whole
    tables: list[TableFile] = field(default_factory=list)
    folders: list[PhotoFolder] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    def skip(self, entry: Entry, reason: str) -> None:
        self.skipped.append(Skipped(entry.file, reason, None, entry.location, entry.place))


def scan(paths: Sequence[Path], known: Container[str], keep: Keep | None, progress: Progress) -> list[Scan]:
    """Photos that are not `known` are decoded and given to `keep`. Without it, they are only glanced at."""
    scans = []
    for number, together in enumerate(_loose_photos_together(paths)):
        locations = list(map(files.location, together))
        own = Scan(locations[0] if len(together) == 1 else files.location(together[0].parent), locations)
        found = [item for path in together for item in files.walk(path)]
        own.skipped += [
            dataclasses.replace(item, location=f"{own.path}/{item.file}")
            for item in found
            if isinstance(item, Skipped)
        ]
        entries = takeouts.understood([item for item in found if isinstance(item, Entry)])
        _read_tables(own, number, [entry for entry in entries if entry.suffix in SUFFIXES], progress)
        photos = [entry for entry in entries if entry.suffix not in SUFFIXES]
        _file_photos(own, number, _read_photos(own, photos, known, keep, progress))
        if not found:
            own.skipped.append(Skipped(PurePosixPath(own.path).name, "The folder is empty.", None, own.path))
        scans.append(own)
    return scans


def _loose_photos_together(paths: Sequence[Path]) -> list[list[Path]]:
    """Each path is an import, but for photos of one folder that are named one by one."""
    imports = defaultdict(list)
    for path in dict.fromkeys(paths):
        is_loose = not path.is_dir() and path.suffix.lower() not in (".zip", *SUFFIXES)
        imports[is_loose, path.parent if is_loose else path].append(path)
    return list(imports.values())


def _read_tables(own: Scan, number: int, entries: list[Entry], progress: Progress) -> None:
    for done, entry in enumerate(entries):
        progress("Reading tables", done, len(entries))
        try:
            data = entry.read(limits.TABLE_BYTES)
            tables = read_tables(entry.file, data)
        except InputError as error:
            own.skip(entry, str(error))
            continue
        for table in tables:
            is_place = len(tables) > 1 and not names.is_generic(table.sheet)
            name = entry.folder or (names.tidy(table.sheet) if is_place else entry.own_name)
            content = f"{content_hash(data)}/{table.sheet}"
            own.tables.append(TableFile(f"{number}/{entry.file}/{table.sheet}", entry, table, content, name))
    if entries:
        progress("Reading tables", len(entries), len(entries))


def _read_photos(
    own: Scan, entries: list[Entry], known: Container[str], keep: Keep | None, progress: Progress
) -> Iterator[tuple[Entry, str]]:
    """Only decoding runs on the pool, so no zip is shared between threads."""

    def load(entry: Entry) -> tuple[str, bytes | InputError | None]:
        try:
            key = content_hash(data := _photo_bytes(entry))
        except InputError as error:
            return "", error
        return key, None if key in known else data

    def look(loaded: tuple[str, bytes | InputError | None]) -> tuple[str, Image | InputError | None]:
        key, data = loaded
        try:
            return key, (decode if keep else check)(data) if isinstance(data, bytes) else data
        except InputError as error:
            return key, error

    images: dict[str, Image] = {}
    for done, (key, image) in enumerate(in_parallel(look, map(load, entries), THREADS), 1):
        if isinstance(image, InputError):
            own.skip(entries[done - 1], str(image))
        else:
            images |= {key: image} if image else {}
            yield entries[done - 1], key
        if keep and images and (len(images) == IMAGES_A_COMMIT or done == len(entries)):
            keep(images)
            images = {}
        progress("Reading photos", done, len(entries))


def _file_photos(own: Scan, number: int, photos: Iterator[tuple[Entry, str]]) -> None:
    folders: dict[str, PhotoFolder] = {}
    for entry, key in photos:
        folder_key = f"{number}/{entry.place}/{entry.source or 'photos'}"
        if folder_key not in folders:
            label = entry.folder or PurePosixPath(own.path).name
            folders[folder_key] = PhotoFolder(folder_key, label, entry.place, entry.source)
        folders[folder_key].photos.append((entry, key))
    own.folders = list(folders.values())


def _photo_bytes(entry: Entry) -> bytes:
    """Extensions lie, so whatever is not a table is tried as a photo."""
    if entry.suffix == ".zip":
        raise InputError("It is a zip inside a zip: unpack the outer one first.")
    if entry.suffix in VIDEOS:
        raise InputError("It is a video, and only photos and tables are read.")
    return entry.read(limits.PHOTO_BYTES)
