"""Gathers an attraction's photos from a category of Wikimedia Commons."""

import contextlib
import email.utils
import html
import itertools
import re
import time
from collections import deque
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from typing import Any

import httpx

from tdi_core.errors import InputError, TdiError
from tdi_core.ingest import web
from tdi_core.ingest.cells import one_line
from tdi_core.ingest.dates import parse_date
from tdi_core.ingest.records import Photo, Skipped
from tdi_core.running.progress import Progress, silent

API = "https://commons.wikimedia.org/w/api.php"
LIMIT = 500
DEPTH = 2  # deeper subcategories drift to other subjects
PAUSE = 0.35  # seconds before each request, to stay under 200 a minute
ATTEMPTS = 5
LONGEST_WAIT = 120
CATEGORY_NAMESPACE = 14
PHOTO_TYPES = ("image/jpeg", "image/png", "image/webp", "image/tiff")
QUERY = {
    "action": "query",
    "format": "json",
    "formatversion": "2",
    "maxlag": "5",
    "generator": "categorymembers",
    "gcmtype": "file|subcat",
    "gcmlimit": "50",  # the most thumbnails that one answer holds
    "prop": "imageinfo",
    "iiprop": "url|mime|extmetadata",
    "iiurlwidth": "500",
    "iiextmetadatafilter": "Artist|LicenseShortName|DateTimeOriginal",
}
Json = dict[str, Any]


class CommonsUnavailableError(TdiError):
    """Commons cannot be reached, or keeps asking us to wait."""


def fetch(
    category: str,
    *,
    contact: str,
    attraction: str | None = None,
    limit: int = LIMIT,
    depth: int = DEPTH,
    known_links: Container[str] = frozenset(),
    progress: Progress = silent,
    api: str = API,
    sleep: Callable[[float], None] = time.sleep,
) -> Iterator[Photo | Skipped]:
    """The category's first `limit` photos, less those whose page is in `known_links`, so a rerun resumes."""
    if not (contact.isascii() and contact.isprintable() and re.search(r"\S@\S+\.\S|https?://\S", contact)):
        raise InputError("Wikimedia asks who is fetching: pass --contact with your email or web address.")
    name = one_line(re.sub(r"(?i)^\s*category:", "", category).replace("_", " "))
    with httpx.Client(
        headers={"User-Agent": f"TDI/0.1 ({contact.strip()})"}, timeout=web.WAIT_SECONDS
    ) as client:
        commons = _Commons(client, api, sleep)
        files = []
        for file in itertools.islice(commons.files(f"Category:{name}", depth), limit):
            files.append(file)
            progress("Listing photos", len(files), limit)
        if not files:
            raise InputError(f'Commons has no photos in "Category:{name}": check the name on its website.')
        new = [(title, info) for title, info in files if info["descriptionurl"] not in known_links]
        for done, (title, info) in enumerate(new, 1):
            try:
                yield commons.download(_photo(title, info, attraction or name), info.get("thumburl", ""))
            except web.FAILURES as error:
                yield Skipped(title, web.reason(error))
            progress("Downloading photos", done, len(new))


def _photo(title: str, info: Json, attraction: str) -> Photo:
    def plain(field: str) -> str:
        markup = str((info.get("extmetadata") or {}).get(field, {}).get("value", ""))
        # Templates repeat names and dates in hidden elements, for machines.
        markup = re.sub(r"<(\w+)[^<>]*display: ?none[^<>]*>[^<]*</\1>", "", markup)
        return one_line(html.unescape(re.sub(r"<[^<>]*>", " ", markup)))

    return Photo(
        hash="",
        attraction=attraction,
        file=title,
        source="visitor",
        image=None,
        date=parse_date(re.sub(r"^(\d{4}):(\d\d):", r"\1-\2-", plain("DateTimeOriginal"))),
        link=info["descriptionurl"],
        credit=plain("Artist") or None,
        licence=plain("LicenseShortName") or None,
    )


@dataclass(frozen=True)
class _Commons:
    client: httpx.Client
    api: str
    sleep: Callable[[float], None]

    def files(self, category: str, depth: int) -> Iterator[tuple[str, Json]]:
        """Each photo's name and facts, nearest categories first. Categories form cycles, and pages repeat."""
        queue, seen = deque([(category, 0)]), {category}
        while queue:
            current, level = queue.popleft()
            for page in self._members(current):
                title, info = page["title"], (page.get("imageinfo") or [{}])[0]
                if title in seen:
                    continue
                if page["ns"] == CATEGORY_NAMESPACE and level < depth:
                    seen.add(title)
                    queue.append((title, level + 1))
                elif info.get("mime") in PHOTO_TYPES:  # a page may come without its facts first
                    seen.add(title)
                    yield title.removeprefix("File:"), info

    def download(self, photo: Photo, link: str) -> Photo:
        url, home = httpx.URL(link), httpx.URL(self.api)
        on_wikimedia = url.scheme == "https" and url.host.endswith(".wikimedia.org")
        if not on_wikimedia and (url.scheme, url.netloc) != (home.scheme, home.netloc):
            raise InputError("Commons gave no thumbnail of it on its own servers.")
        with self._get(url, web.UNCOMPRESSED) as response:
            return web.with_content(photo, response)

    def _members(self, category: str) -> Iterator[Json]:
        position: Json | None = {}
        while position is not None:
            try:
                with self._get(
                    httpx.URL(self.api, params=QUERY | {"gcmtitle": category} | position)
                ) as response:
                    response.raise_for_status().read()
                    answer = response.json()
            except (httpx.HTTPError, ValueError) as error:
                raise CommonsUnavailableError(
                    "Commons did not list the category: try again later."
                ) from error
            if "error" in answer:
                raise InputError(f'Commons refused "{category}": {answer["error"].get("info")}')
            yield from sorted(answer.get("query", {}).get("pages", []), key=lambda page: page["title"])
            position = answer.get("continue")

    @contextlib.contextmanager
    def _get(self, url: httpx.URL, headers: dict[str, str] | None = None) -> Iterator[httpx.Response]:
        """A streamed response, asked for again for as long as it is polite to."""
        wait = PAUSE
        for attempt in range(ATTEMPTS):
            self.sleep(wait)
            wait = 5 * 2**attempt
            try:
                response = self.client.send(
                    self.client.build_request("GET", url, headers=headers), stream=True
                )
            except httpx.TransportError:
                continue
            with contextlib.closing(response):
                if not _is_busy(response):
                    yield response
                    return
                wait = max(PAUSE, _retry_after(response) or wait)
            if wait > LONGEST_WAIT:
                break
        raise CommonsUnavailableError(
            "Commons is busy or cannot be reached: run the same command later, and it carries on from here."
        )


def _is_busy(response: httpx.Response) -> bool:
    if response.is_success and "json" in response.headers.get(
        "Content-Type", ""
    ):  # maxlag arrives as HTTP 200
        return bool(re.search(rb'"code": ?"(maxlag|ratelimited)"', response.read()))
    return response.status_code in (429, 502, 503, 504)


def _retry_after(response: httpx.Response) -> float | None:
    value = response.headers.get("Retry-After", "")
    if value.isdecimal():
        return int(value)
    date = email.utils.parsedate_tz(value)
    return email.utils.mktime_tz(date) - time.time() if date else None
