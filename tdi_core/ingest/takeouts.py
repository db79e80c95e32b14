"""Google's Takeouts, whose files say things about the files beside them."""

import dataclasses
import json
import posixpath
import re
from collections import Counter
from typing import Any

from tdi_core.errors import InputError
from tdi_core.ingest.cells import one_line
from tdi_core.ingest.dates import parse_date
from tdi_core.ingest.files import Entry

SIDE_FILE_BYTES = 1_000_000  # they hold a few kilobytes
LISTING = re.compile(r"(?:.*/)?location-\d+(?=/)")
ACCOUNT_FILE = re.compile(r"(?:.*/)?account-\d+/(?:[^/]+\.json$|location-\d+/)")
LISTING_FILES = ("data.json", "additionalData.json")
PHOTOS_FOLDER = re.compile(r"(?i)google\W?(photos?|fotos?|フォト|포토|фото)")
YEAR_FOLDER = re.compile(r"(?i)(photos?|fotos?) \w+ \d{4}")
ALBUM_KEYS = {
    "title",
    "description",
    "access",
    "date",
    "location",
    "geoData",
    "enrichments",
    "sharedAlbumComments",
}
ABOUT_THE_ARCHIVE = re.compile(
    r"(?:.*/)?(archive_browser\.html|(print-subscriptions|shared_album_comments|user-generated-memory-titles)\.json)"
)
LONGEST_STEM = 46  # Takeout cuts a sidecar's name to 51 characters, with ".json"


def understood(entries: list[Entry]) -> list[Entry]:
    """The reviews and photos, with what the other files say of their attraction, source and date."""
    return _with_sidecars(
        _with_listings([one for one in entries if not ABOUT_THE_ARCHIVE.fullmatch(one.file)])
    )


def _with_listings(entries: list[Entry]) -> list[Entry]:
    """A Business Profile has a folder for each listing, in which only reviews*.json are by visitors."""
    names = _listing_names(entries)
    kept = []
    for entry in entries:
        path = _path(entry)
        listing = match[0] if (match := LISTING.match(path)) else ""
        if listing not in names and not ACCOUNT_FILE.match(path):
            kept.append(entry)
        elif entry.suffix != ".json":
            kept.append(
                dataclasses.replace(entry, folder=names.get(listing, entry.folder), source="official")
            )
        elif posixpath.basename(path).startswith("reviews"):
            kept.append(dataclasses.replace(entry, folder=names.get(listing, entry.folder)))
    return kept


def _listing_names(entries: list[Entry]) -> dict[str, str]:
    """By folder. The branches of a chain share a name, so they get their folder's number too."""
    names: dict[str, str] = {}
    for file in LISTING_FILES:
        for entry in entries:
            path = _path(entry)
            if (
                (match := LISTING.match(path))
                and path == f"{match[0]}/{file}"
                and (name := _name(_load(entry)))
            ):
                names.setdefault(match[0], name)
    numbers = {folder: folder.rpartition("-")[2] for folder in names}
    branches = Counter(name for name, _ in {(name, numbers[folder]) for folder, name in names.items()})
    return {
        folder: name if branches[name] == 1 else f"{name} ({numbers[folder]})"
        for folder, name in names.items()
    }


def _name(listing: dict[str, Any]) -> str | None:
    """The API's versions call it differently. Its `name` is an id."""
    for holder in (listing, *(one for one in listing.values() if isinstance(one, dict))):
        for key in ("title", "locationName", "businessName"):
            if isinstance(name := holder.get(key), str) and name.strip():
                return one_line(name)
    return None


def _with_sidecars(entries: list[Entry]) -> list[Entry]:
    """Google Photos describes each photo, and each album, in a JSON file."""
    dates: dict[tuple[str, str, str], str | None] = {}
    kept = []
    for entry in entries:
        about = _load(entry) if entry.suffix == ".json" else {}
        if isinstance(taken := about.get("photoTakenTime"), dict):
            folder, name = posixpath.split(_path(entry))
            dates[folder, *_unnumbered(name[: -len(".json")])] = parse_date(str(taken.get("timestamp")))
        elif not ("albumData" in about or ("title" in about and about.keys() <= ALBUM_KEYS)):
            kept.append(entry)
    if not dates:
        return kept
    return [dataclasses.replace(one, folder=_album(one), date=_taken(one, dates) or one.date) for one in kept]


def _taken(photo: Entry, dates: dict[tuple[str, str, str], str | None]) -> str | None:
    """IMG(1).jpg is described by IMG.jpg.supplemental-metadata(1).json, cut anywhere after "IMG".

    An edited copy, IMG-edited.jpg in the account's language, shares the original's sidecar.
    """
    folder, name = posixpath.split(_path(photo))
    whole, suffix = posixpath.splitext(name)
    plain, number = _unnumbered(whole)
    for stem, copy in ((whole, ""), (plain, number), (re.sub(r"-[^\d-]+$", "", plain), number)):
        full = f"{stem}{suffix}.supplemental-metadata"
        for length in range(len(full), min(len(stem), LONGEST_STEM) - 1, -1):
            if (key := (folder, full[:length], copy)) in dates:
                return dates[key]
    return None


def _album(photo: Entry) -> str | None:
    """The product's own folder names no attraction, and nor do those that it makes for each year."""
    if not PHOTOS_FOLDER.fullmatch(photo.folder or ""):
        return photo.folder
    album = one_line(posixpath.basename(posixpath.dirname(photo.location)))
    return None if YEAR_FOLDER.fullmatch(album) or album == photo.folder else album


def _unnumbered(name: str) -> tuple[str, str]:
    match = re.search(r"\(\d+\)$", name)
    return (name[: match.start()], match[0]) if match else (name, "")


def _path(entry: Entry) -> str:
    """A large Takeout comes as several zips, and a file's sidecar may be in another."""
    return re.sub(r"(?i)[^/]*\.zip/(?=takeout/)", "", entry.location)


def _load(entry: Entry) -> dict[str, Any]:
    """Empty for any other file, which is then read, or refused, as a table."""
    try:
        value = json.loads(entry.read(SIDE_FILE_BYTES))
    except (InputError, ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
