"""Gathers an attraction's photos from a category of Wikimedia Commons."""

import contextlib
import functools
import itertools
import time
from collections import defaultdict
from collections.abc import Callable, Container, Iterator

from tdi_core.errors import InputError
from tdi_core.ingest.keys import content_hash, visitor_key
from tdi_core.ingest.records import Photo, Skipped
from tdi_core.ingest.sources import web
from tdi_core.ingest.sources.commons_files import BATCH, File, category_name, described, listed
from tdi_core.ingest.sources.wikimedia import CommonsForbiddenError, CommonsUnavailableError, Wikimedia
from tdi_core.running.progress import Progress, silent

API = "https://commons.wikimedia.org/w/api.php"
LIMIT = 500
DEPTH = 2  # deeper subcategories drift to other subjects
MOST_LISTED = 20_000  # a city's category has no end in sight
# Commons is slow to name photographers, so it is asked about this many photos for each one wanted.
CANDIDATES = 4
REFUSALS_IN_A_ROW = 3  # before the server is suspected, and not the files


def fetch(
    category: str,
    *,
    contact: str,
    salt: str,
    attraction: str | None = None,
    limit: int = LIMIT,
    depth: int = DEPTH,
    known_links: Container[str] = frozenset(),
    progress: Progress = silent,
    api: str = API,
    sleep: Callable[[float], None] = time.sleep,
) -> Iterator[Photo | Skipped]:
    """A sample of `limit` photos, less those whose page is in `known_links`, so a rerun resumes."""
    name = category_name(category)
    if not name:
        raise InputError("Give the name of a category on Commons.")
    with contextlib.closing(Wikimedia(api, contact, sleep)) as wikimedia:
        sample = _sample(wikimedia, name, depth, limit, known_links, progress)
        new = [file for file in sample if file.link not in known_links]
        served = next((file.thumbnail for file in sample if file.link in known_links), "")
        refusals = 0
        for done, file in enumerate(new, 1):
            try:
                yield _download(wikimedia, file, attraction or name, salt)
                served, refusals = file.thumbnail, 0
            except (CommonsUnavailableError, CommonsForbiddenError) as error:
                refusals += 1
                if refusals % REFUSALS_IN_A_ROW == 0:
                    if not served:
                        raise
                    wikimedia.get(served, lambda _: None)  # raises if what was served before is refused too
                yield Skipped(file.name, str(error))
            except web.FAILURES as error:
                yield Skipped(file.name, web.reason(error))
            progress("Downloading photos", done, len(new))


def _sample(
    wikimedia: Wikimedia, name: str, depth: int, limit: int, known_links: Container[str], progress: Progress
) -> list[File]:
    """As many photographers as can be found, and a like number from each. Every run picks the same."""
    files, most = [], max(MOST_LISTED, limit)
    for file in itertools.islice(listed(wikimedia, name, depth), most):
        files.append(file)
        progress("Listing photos", len(files), most)
    if not files:
        raise InputError(f'Commons has no photos in "Category:{name}": check the name on its website.')
    files.sort(key=lambda file: content_hash(file.name.encode()))  # sort order would favour numbered series
    files = _in_turns(files, lambda file: file.uploader)[: CANDIDATES * limit]
    candidates: list[File] = []
    for start in range(0, len(files), BATCH):
        candidates += described(wikimedia, files[start : start + BATCH])
        progress("Finding the photographers", len(candidates), len(files))
    candidates = _in_turns(candidates, lambda file: file.photographer.casefold() or file.uploader)
    # What is already here counts towards the limit, even if the category or the limit has changed since.
    return sorted(candidates, key=lambda file: file.link not in known_links)[:limit]


def _in_turns(files: list[File], person: Callable[[File], str]) -> list[File]:
    """Everyone's first file, then everyone's second, and so on."""
    turns: dict[str, Iterator[int]] = defaultdict(itertools.count)
    return sorted(files, key=lambda file: next(turns[person(file)]))


def _download(wikimedia: Wikimedia, file: File, attraction: str, salt: str) -> Photo:
    if not file.thumbnail:
        raise InputError("Commons cannot make a small copy of it.")
    photo = Photo(
        hash="",
        attraction=attraction,
        file=file.name,
        source="visitor",
        image=None,
        date=file.date,
        visitor=visitor_key(salt, file.photographer),
        link=file.link,
        credit=file.credit or None,
        licence=file.licence or None,
    )
    return wikimedia.get(file.thumbnail, functools.partial(web.with_content, photo), web.UNCOMPRESSED)
