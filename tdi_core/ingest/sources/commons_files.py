"""What the API of Wikimedia Commons says about a category's photos."""

import html
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from urllib.parse import unquote

from tdi_core.ingest.cells import one_line
from tdi_core.ingest.dates import parse_date
from tdi_core.ingest.sources.wikimedia import Json, QueryError, Wikimedia

BATCH = 50  # the most page ids that one query takes, and the most thumbnails that one answer holds
CATEGORY_NAMESPACE = 14
PHOTO_TYPES = ("image/jpeg", "image/png", "image/webp", "image/tiff")
# No thumbnails here: one PDF or video that cannot be scaled would fail the whole answer.
MEMBERS = {
    "generator": "categorymembers",
    "gcmtype": "file|subcat",
    "gcmlimit": "500",
    "prop": "imageinfo",
    "iiprop": "url|mime|user",
}
DETAILS = {
    "prop": "imageinfo",
    "iiprop": "url|extmetadata",
    "iiurlwidth": "500",
    "iiextmetadatafilter": "Artist|Attribution|LicenseShortName|DateTimeOriginal",
}
REDIRECT = {
    "redirects": "1",
    "prop": "categories|revisions",
    "clcategories": "Category:Category redirects",
    "rvprop": "content",
    "rvslots": "main",
}
# Commons redirects a category with {{Category redirect|Target}} or an alias, which the API does not follow.
REDIRECT_TEMPLATE = re.compile(
    r"(?i)\{\{[^{}|]*(?:redir|see[ _]?cat|cat-red)[^{}|]*"
    r"(?:\|[^{}|=]*=[^{}|]*)*?"  # named parameters, such as the reason
    r"\|(?:\s*1\s*=)?([^{}|=]+)[|}]"
)
NOBODY = re.compile(r"(?i)(author )?(unknown|anonymous|not stated)( (author|photographer|artist))?\.?")


@dataclass(frozen=True)
class File:
    page_id: int
    name: str
    link: str
    uploader: str  # often a bot or an archive, so never taken for the photographer
    # The rest comes from `described`.
    thumbnail: str = ""
    photographer: str = ""
    credit: str = ""
    licence: str = ""
    date: str | None = None


def category_name(text: str) -> str:
    return one_line(re.sub(r"(?i)^[\s:]*category\s*:", "", text).replace("_", " "))


def listed(wikimedia: Wikimedia, name: str, depth: int) -> Iterator[File]:
    """Each photo once, nearest categories first. Categories form cycles, and share files."""
    queue, categories, links = deque([(name, 0)]), set(), set()
    while queue:
        current, level = queue.popleft()
        if current in categories:
            continue
        categories.add(current)
        is_empty = True
        for page in _pages(wikimedia, MEMBERS | {"gcmtitle": f"Category:{current}"}):
            is_empty, info = False, _info(page)
            if page["ns"] == CATEGORY_NAMESPACE and level < depth:
                queue.append((category_name(page["title"]), level + 1))
            # A page may come without its facts first, and again with those of an older upload.
            elif info.get("mime") in PHOTO_TYPES and (link := info["descriptionurl"]) not in links:
                links.add(link)
                yield File(page["pageid"], page["title"].removeprefix("File:"), link, info.get("user", ""))
        # A redirect is meant to be empty, but the one that was asked for may hold a few strays.
        if (is_empty or level == 0) and (target := _redirect_target(wikimedia, current)):
            queue.appendleft((target, level))


def described(wikimedia: Wikimedia, files: list[File]) -> list[File]:
    """At most `BATCH` files, with their thumbnails and credits. One that cannot be scaled stays as it is."""
    try:
        pages = list(_pages(wikimedia, DETAILS | {"pageids": "|".join(str(file.page_id) for file in files)}))
    except QueryError as error:
        if error.code != "urlparamnormal":
            raise
        if len(files) == 1:
            return files
        half = len(files) // 2  # one such file fails the whole query
        return described(wikimedia, files[:half]) + described(wikimedia, files[half:])
    newest = {page["pageid"]: _info(page) for page in reversed(pages) if _info(page)}
    return [_with_details(file, newest.get(file.page_id, {})) for file in files]


def _pages(wikimedia: Wikimedia, parameters: dict[str, str]) -> Iterable[Json]:
    return (page for answer in wikimedia.query(parameters) for page in answer.get("pages", []))


def _info(page: Json) -> Json:
    return (page.get("imageinfo") or [{}])[0]


def _redirect_target(wikimedia: Wikimedia, name: str) -> str | None:
    answer = next(wikimedia.query(REDIRECT | {"titles": f"Category:{name}"}))
    for page in answer.get("pages", []):
        if answer.get("redirects") and page["ns"] == CATEGORY_NAMESPACE:
            return category_name(page["title"])
        if page.get("categories"):
            template = REDIRECT_TEMPLATE.search(page["revisions"][0]["slots"]["main"].get("content", ""))
            return category_name(template[1]) if template else None
    return None


def _with_details(file: File, info: Json) -> File:
    def markup(field: str) -> str:
        return str((info.get("extmetadata") or {}).get(field, {}).get("value", ""))

    return replace(
        file,
        thumbnail=info.get("thumburl", ""),
        photographer=_photographer(markup("Artist") or markup("Attribution")),
        # Attribution is the wording that the owner asks for.
        credit=_plain(markup("Attribution")) or _plain(markup("Artist")),
        licence=_plain(markup("LicenseShortName")),
        date=parse_date(re.sub(r"^(\d{4}):(\d\d):", r"\1-\2-", _plain(markup("DateTimeOriginal")))),
    )


def _photographer(markup: str) -> str:
    """The account that the name links to, since people word their name in many ways; else the name."""
    if account := re.search(r'href="[^"]*[/=]User:([^"&/#?]+)', markup):
        return unquote(account[1]).replace("_", " ")
    name = _plain(markup)
    return "" if NOBODY.fullmatch(name) else name


def _plain(markup: str) -> str:
    # Templates repeat names and dates in hidden elements, for machines.
    markup = re.sub(r"<(\w+)[^<>]*display: ?none[^<>]*>[^<]*</\1>", "", markup)
    return one_line(html.unescape(re.sub(r"<[^<>]*>", " ", markup)))
