"""The files below a path, zips included, and the attraction that each one's place implies."""

import functools
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from tdi_core.errors import InputError
from tdi_core.ingest import limits, names, zips
from tdi_core.ingest.cells import one_line, to_text
from tdi_core.ingest.records import Skipped, Source

Opener = Callable[[Path], zipfile.ZipFile]
# What systems and office programs leave behind, and workspaces with their journals and locks.
LITTER = re.compile(
    r"(?is)\.(?!\.$).*|~\$.*|__MACOSX|@eaDir|desktop\.ini|Icon\r|.*\.(db|sqlite3?|tdi)(-wal|-shm|-journal)?|.*\.lock"
    r"|\$RECYCLE\.BIN|RECYCLER|System Volume Information|lost\+found"
)
UNDECODED = re.compile("[\udc80-\udcff]")  # how Python holds the bytes of a name that is not UTF-8


@dataclass(frozen=True, eq=False)
class Entry:
    file: str  # relative to the path given
    location: str  # in full, only for matching table rows to photos
    root: str  # the attraction that the path given implies, if any
    folder: str | None  # the first-level folder
    size: int
    load: Callable[[], bytes]
    source: Source | None = None  # where its place in a Takeout tells
    date: str | None = None  # from a file beside it

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.file).suffix.lower()

    @property
    def place(self) -> str:
        """The attraction of a photo."""
        return self.folder or self.root

    @property
    def own_name(self) -> str:
        """The attraction of a review file that lies in no attraction's folder."""
        path = PurePosixPath(self.file)
        generic = names.is_generic(path.stem) or path.match("reviews-*.json")  # Takeout adds a random word
        return self.root if generic else names.tidy(path.stem)

    def read(self, limit: int) -> bytes:
        limits.check(self.size, limit, "bytes", "save it smaller, or split it")
        try:
            return self.load()
        except OSError as error:
            raise InputError(_unreadable(error)) from error


def walk(path: Path) -> Iterator[Entry | Skipped]:
    # One zip is open at a time, however many a folder holds; a ZipFile closes when it is dropped.
    opened = functools.lru_cache(maxsize=1)(functools.partial(zips.open_zip, max_bytes=limits.ZIP_BYTES))
    path = Path(os.path.abspath(path))  # noqa: PTH100 (a link keeps its own name)
    if path.is_dir():
        yield from _folder(path, path, opened, frozenset())
    elif path.suffix.lower() == ".zip":
        yield from _zip(path, path, opened)
    else:
        name, root = _text(path.name), _root(path.parent)
        yield Entry(name, location(path), root, None, path.stat().st_size, path.read_bytes)


def location(path: Path) -> str:
    return _text(Path(os.path.abspath(path)).as_posix())  # noqa: PTH100 (a link keeps its own name)


def _folder(folder: Path, root: Path, opened: Opener, above: frozenset[Path]) -> Iterator[Entry | Skipped]:
    if (real := folder.resolve()) in above:  # a link back to a parent
        return
    try:
        children = sorted(child for child in folder.iterdir() if not LITTER.fullmatch(child.name))
    except OSError as error:
        yield Skipped(_relative(folder, root), _unreadable(error))
        return
    for child in children:
        file = _relative(child, root)
        try:
            if child.is_dir():
                yield from _folder(child, root, opened, above | {real})
            elif not child.is_file():
                yield Skipped(file, "It is a broken link, or not an ordinary file.")
            elif child.suffix.lower() == ".zip":
                yield from _zip(child, root, opened)
            else:
                place = _root(root), _first_level(file.split("/")[:-1])
                yield Entry(file, location(child), *place, child.stat().st_size, child.read_bytes)
        except OSError as error:
            yield Skipped(file, _unreadable(error))


def _zip(path: Path, root: Path, opened: Opener) -> Iterator[Entry | Skipped]:
    own = _relative(path, root)
    try:
        archive = opened(path)
    except (InputError, OSError) as error:
        yield Skipped(own, _unreadable(error) if isinstance(error, OSError) else str(error))
        return
    listed = [
        (PurePosixPath(_text(name)), member)
        for name, member in zip(zips.names(archive), archive.infolist(), strict=True)
        if not name.endswith("/") and not any(map(LITTER.fullmatch, PurePosixPath(name).parts))
    ]
    members = []
    for name, member in sorted(listed, key=lambda pair: pair[0]):
        if name.is_absolute() or ".." in name.parts or not name.parts:
            yield Skipped(own, f'Its entry "{name}" points outside the zip.')
        else:
            members.append((name, member))

    # Zipping a folder puts that folder at the top, and it is the folder that the user means.
    tops = {name.parts[0] if len(name.parts) > 1 else "" for name, _ in members}
    top = tops.pop() if len(tops) == 1 else ""
    title = names.tidy(_first_level([top, _text(path.stem)]) or "")
    if not listed:
        yield Skipped(own, "The zip is empty.")
    for name, member in members:
        folders, load = (
            list(name.parts[bool(top) : -1]),
            functools.partial(_read_member, opened, path, member),
        )
        if path == root:
            file, place = str(name), (title or _root(path.parent), _first_level(folders))
        else:
            file = f"{own}/{name}"
            place = _root(root), _first_level([*own.split("/")[:-1], title, *folders])
        yield Entry(file, f"{location(path)}/{name}", *place, member.file_size, load)


def _read_member(opened: Opener, path: Path, member: zipfile.ZipInfo) -> bytes:
    return zips.read(opened(path), member)


def _first_level(folders: list[str]) -> str | None:
    return next((one_line(name) for name in folders if not names.is_generic(name)), None)


def _root(folder: Path) -> str:
    """A folder called "photos" takes the name of the one that it is in."""
    return names.of_folders(
        *("" if one == Path.home() else _text(one.name) for one in (folder, folder.parent))
    )


def _relative(path: Path, root: Path) -> str:
    return _text(path.name if path == root else path.relative_to(root).as_posix())


def _text(name: str) -> str:
    """macOS splits accents off their letters, and on Linux a name may be in any encoding."""
    parts = (to_text(os.fsencode(part)) if UNDECODED.search(part) else part for part in name.split("/"))
    return unicodedata.normalize("NFC", "/".join(parts))


def _unreadable(error: OSError) -> str:
    return f"It cannot be read ({error.strerror or error}): check that it is there and that you may open it."
