"""Zip archives, read in memory within the limits. Nothing is ever unpacked to disk."""

import io
import zipfile
from pathlib import Path

from tdi_core.errors import InputError
from tdi_core.ingest import limits
from tdi_core.ingest.cells import to_text

UTF8_FLAG = 0x800
TOTAL_ENTRIES = 4  # its place in the record that ends a zip
DAMAGED = "The zip is damaged or cut short: copy or download it again."


def open_zip(source: Path | bytes, max_bytes: int) -> zipfile.ZipFile:
    try:
        with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
            size = file.seek(0, io.SEEK_END)
            # zipfile has no public way to count the entries before it has parsed them all.
            end = zipfile._EndRecData(file)  # type: ignore[attr-defined]
        limits.check(end[TOTAL_ENTRIES] if end else 0, limits.ZIP_ENTRIES, "entries", "split it")
        archive = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise InputError(DAMAGED) from error
    plausible = max(limits.TABLE_BYTES, limits.ZIP_RATIO * size)
    unpacked = sum(member.file_size for member in archive.infolist())
    limits.check(unpacked, min(max_bytes, plausible), "bytes when unpacked", "unpack or split it")
    return archive


def names(archive: zipfile.ZipFile) -> list[str]:
    """The members' names. Windows and macOS write them in their own encoding without saying which."""
    members = archive.infolist()
    unmarked = [member for member in members if not member.flag_bits & UTF8_FLAG]
    raw = [member.orig_filename.replace("\n", " ").encode("cp437") for member in unmarked]
    decoded = dict(zip(unmarked, to_text(b"\n".join(raw)).split("\n"), strict=False))
    return [decoded.get(member, member.filename).replace("\\", "/") for member in members]


def read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # zipfile bounds the memory that unpacking takes for these two methods only.
    if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("It is zipped with a password or an unusual method: unpack the zip first.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except Exception as error:  # BadZipFile, zlib.error, EOFError and more
        raise InputError(DAMAGED) from error
