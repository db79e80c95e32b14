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
from tdi_core.ingest import limits, zips
from tdi_core.ingest.cells import one_line
from tdi_core.ingest.records import Skipped

Opener = Callable[[Path], zipfile.ZipFile]
# What systems and office programs leave behind, and workspaces with their journals and locks.
LITTER = re.compile(
    r"(?is)\.(?!\.$).*|~\$.*|__MACOSX|@eaDir|desktop\.ini|Icon\r|.*\.(db|sqlite3?|tdi)(-wal|-shm|-journal)?|.*\.lock"
)
# Folders that sort files by kind, not by attraction.
WRAPPER = re.compile(r"(?i)photos?|images|pictures|reviews?|takeout|google business profile|account-\d+")
# File names that say what a file is or where it came from, but not what it is about.
GENERIC = re.compile(
    r"(?i)(reviews?|export|dataset|data|tripadvisor|tripdotcom|google|maps|kakao|naver|[\W\d_])+"
)


@dataclass(frozen=True, eq=False)
class Entry:
    file: str  # relative to the path given
    location: str  # in full, only for matching table rows to photos
    root: str  # the name of the path given; for a single file, of its folder
    folder: str | None  # the first-level folder
    size: int
    load: Callable[[], bytes]
    alone: bool = False  # given by its own path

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
        generic = GENERIC.fullmatch(path.stem) or path.match("reviews-*.json")  # Takeout adds a random word
        return self.root if generic and not self.alone else one_line(path.stem)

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
        name, root = _text(path.name), _attraction(path.parent.name)
        yield Entry(
            name, _text(path.as_posix()), root, None, path.stat().st_size, path.read_bytes, alone=True
        )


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
                place = _attraction(root.name), _first_level(file.split("/")[:-1])
                yield Entry(file, _text(child.as_posix()), *place, child.stat().st_size, child.read_bytes)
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
    title = _attraction(top if top and not WRAPPER.fullmatch(top) else path.stem)
    for name, member in members:
        folders, load = (
            list(name.parts[bool(top) : -1]),
            functools.partial(_read_member, opened, path, member),
        )
        if path == root:
            file, place = str(name), (title, _first_level(folders))
        else:
            file = f"{own}/{name}"
            place = _attraction(root.name), _first_level([*own.split("/")[:-1], title, *folders])
        yield Entry(file, f"{_text(path.as_posix())}/{name}", *place, member.file_size, load)


def _read_member(opened: Opener, path: Path, member: zipfile.ZipInfo) -> bytes:
    return zips.read(opened(path), member)


def _first_level(folders: list[str]) -> str | None:
    return next((_attraction(name) for name in folders if not WRAPPER.fullmatch(name)), None)


def _relative(path: Path, root: Path) -> str:
    return _text(path.name if path == root else path.relative_to(root).as_posix())


def _attraction(name: str) -> str:
    return one_line(_text(name)) or "Unnamed"


def _text(name: str) -> str:
    """macOS splits accents off their letters, and Linux allows names that are not text."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def _unreadable(error: OSError) -> str:
    return f"It cannot be read ({error.strerror or error}): check that it is there and that you may open it."
