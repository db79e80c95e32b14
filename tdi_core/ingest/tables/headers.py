"""What the words of a header mean."""

import functools
import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from tdi_core.ingest.cells import fold
from tdi_core.ingest.tables.words import folded, word_lists

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Thai, Japanese, Chinese, Korean
WORD = re.compile(rf"[{UNSPACED}]+|[^\W\d_{UNSPACED}]+")
CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# What pandas, spreadsheets and Octoparse call a column that has no name.
NAMELESS = re.compile(r"(?i)(unnamed|column|col|field|var|v|x|字段)?[\W\d_]*")
LONGEST_HEADER = 200
LONGEST_PHRASE = 3
PLAIN = str.maketrans("đıł", "dil")  # as scripts spell the letters that have no accent to drop


class Meaning(NamedTuple):
    tags: frozenset[str]  # the keys of headers.toml
    unknown: int  # how many words are in no list


@functools.lru_cache(maxsize=4096)
def meaning(header: str) -> Meaning:
    header = header[:LONGEST_HEADER]
    if NAMELESS.fullmatch(header):
        return Meaning(frozenset(), 0)
    if whole := _dictionary().get(_key(header)):
        return Meaning(whole - {"filler"}, 0)
    text = unicodedata.normalize("NFKC", header)
    found = list(_phrases([_key(word) for word in WORD.findall(CAMEL_CASE.sub(" ", text))]))
    return Meaning(frozenset().union(*found) - {"filler"}, sum(not tags for tags in found))


def is_known(header: str) -> bool:
    """Whether a cell is made of nothing but the words of headers."""
    return len(header) < 50 and bool(meaning(header).tags) and not meaning(header).unknown


def known_export(headers: Collection[str]) -> dict[str, Any]:
    """The entry of headers.toml that these headers give away, or an empty one."""
    present = set(map(fold, headers))
    for export in word_lists("headers")["exports"]:
        signs, hints = (set(map(fold, export.get(kind, ()))) for kind in ("signs", "hints"))
        if signs <= present and (not hints or hints & present):
            return export
    return {}


def _phrases(words: list[str]) -> Iterator[frozenset[str]]:
    """The meanings of each phrase or word, and none for one that is unknown."""
    while words:
        for length in range(min(LONGEST_PHRASE, len(words)), 0, -1):
            if tags := _look_up("".join(words[:length])):
                yield tags
                break
        else:
            yield from _compound(words[0]) if not re.match(f"[{UNSPACED}]", words[0]) else _run(words[0])
        words = words[length:]


def _look_up(word: str) -> frozenset[str]:
    """Also without a plural's "s" or the Arabic article."""
    bare = word.removesuffix("s").removeprefix("ال")
    return _dictionary().get(word) or _dictionary().get(bare, frozenset())


def _compound(word: str) -> list[frozenset[str]]:
    """The two halves of "reviewtext" or "Bewertungsdatum". Short words turn up by chance inside others."""
    for cut in range(len(word) - 2, 3, -1):
        head, tail = word[:cut], word[cut:]
        if (len(tail) > 3 or tail in ("id", "url", "at")) and _look_up(head) and _look_up(tail):
            return [_look_up(head), _look_up(tail)]
    return [frozenset()]


def _run(text: str) -> Iterator[frozenset[str]]:
    for index, part in enumerate(_unspaced_words().split(text)):
        if part:
            yield _dictionary()[part] if index % 2 else frozenset()


def _key(word: str) -> str:
    return unicodedata.normalize("NFC", fold(word).translate(PLAIN))  # folding takes Korean syllables apart


@functools.cache
def _dictionary() -> dict[str, frozenset[str]]:
    lists = word_lists("headers")["meanings"] | {"sight": word_lists("values")["sights"]}
    return {_key(word): frozenset(tags.split()) for tags, words in lists.items() for word in folded(words)}


@functools.cache
def _unspaced_words() -> re.Pattern[str]:
    words = [word for word in _dictionary() if re.match(f"[{UNSPACED}]", word)]
    return re.compile(f"({'|'.join(sorted(words, key=len, reverse=True))})")
