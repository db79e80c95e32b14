"""Text as people save it, to plain text."""

import html
import re
import unicodedata

MISSING = {"n/a", "na", "nan", "nat", "null", "none", "missing", "-", "#n/a", "#value!", "#ref!", "#div/0!"}
# Control characters, and halves of emoji that a JSON export cut in two.
UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\ufeff\ud800-\udfff]")


def to_text(data: bytes) -> str:
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True)["encoding"]
    return data.decode(encoding or "utf-8", "replace")


def clean(cell: str) -> str:
    """A cell without padding; empty where it only marks a missing value."""
    if not cell.isprintable():
        cell = UNPRINTABLE.sub("", cell).replace("\xa0", " ")
    cell = unicodedata.normalize("NFC", cell).strip()
    return "" if len(cell) < 8 and cell.lower() in MISSING else cell


def one_line(text: str) -> str:
    return " ".join(text.split())


def fold(name: str) -> str:
    """A name without case, accents, spaces and punctuation, for looking it up."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def review_text(cell: str) -> str:
    """What the visitor wrote, without the line-break tags, entities and translation that platforms add."""
    if "(Translated by Google)" in cell:
        before, _, after = cell.partition("(Translated by Google)")
        cell = before.strip() or after.rpartition("(Original)")[2]
    cell = re.sub("<[Bb][Rr] ?/?>", "\n", cell).replace("\r\n", "\n")
    return re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), cell).strip()
