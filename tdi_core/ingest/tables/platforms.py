"""The site that a table's reviews come from."""

import re
from collections import Counter
from collections.abc import Sequence

from tdi_core.ingest.tables.headers import known_export
from tdi_core.ingest.tables.profiles import Column
from tdi_core.ingest.tables.words import word_lists

HOST = re.compile(r"https?://([^/?#\s]+)")


def platform_named(text: str) -> str | None:
    """The platform that a link's host or a name mentions, unless it mentions several."""
    text = (host[1] if (host := HOST.match(text)) else text[:200]).lower().replace("_", " ")
    found = [name for name, pattern in word_lists("values")["platforms"].items() if re.search(pattern, text)]
    return found[0] if len(found) == 1 else None


def table_platform(columns: Sequence[Column], file: str) -> str | None:
    """By its links, else its headers, else the file's name. A place's own website says nothing."""
    votes = Counter(
        platform_named(host)
        for column in columns
        if column.links > 0.5 and not column.has("platform photo other")
        for host in column.sample
    )
    del votes[None]
    for platform, count in votes.most_common(1):
        if count > 0.8 * votes.total():
            return platform
    export = known_export([column.header for column in columns])
    return export.get("platform") or next(filter(None, map(platform_named, reversed(file.split("/")))), None)
