"""The words of feeling in a text, from a word list. "Not beautiful" is its own, negative, entry."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

Feeling = tuple[str, str]
"""The word in its dictionary form, and `positive` or `negative`."""

OPPOSITE = {"positive": "negative", "negative": "positive"}
NEGATOR_REACH = 3  # words, as in "not at all pleasant"
# A negator stops at these: "not only beautiful", "never seen such beautiful", "no queue and friendly staff".
BARRIERS = {"only", "just", "such", "more", "anything", "but", "and", "miss", "wonder", "doubt", "short"}
BARRIERS |= {
    "seulement",
    "aussi",
    "et",
    "mais",
    "nur",
    "und",
    "aber",
    "solo",
    "tan",
    "y",
    "e",
    "hanya",
    "dan",
}
_WORDS = re.compile(r"[^\W\d_]+|[,.;:!?()\n]")
_CONTRACTED_NOT = re.compile(r"n['’]t\b")


def feeling_words(texts: Sequence[str]) -> list[list[Feeling]]:
    """For each text, its distinct feelings."""
    return [list(dict.fromkeys([*_spaced(text), *_unspaced(text)])) for text in texts]


def _spaced(text: str) -> Iterator[Feeling]:
    forms, negators = _word_forms()
    words = _WORDS.findall(_CONTRACTED_NOT.sub(" not", text.lower()))
    for place, word in enumerate(words):
        if word in forms:
            shown, polarity = forms[word]
            for earlier in reversed(words[max(0, place - NEGATOR_REACH) : place]):
                if earlier in BARRIERS or not earlier.isalpha():
                    break
                if earlier in negators[word]:
                    shown, polarity = f"{negators[word][earlier]} {shown}", OPPOSITE[polarity]
                    break
            yield shown, polarity


def _unspaced(text: str) -> Iterator[Feeling]:
    for language, stems, pattern in _stem_patterns():
        if re.search(language["script"], text, re.DOTALL):
            for found in pattern.finditer(text):
                shown, polarity = stems[found[0]]
                start, end = found.span()
                before, after = text[max(0, start - 8) : start], text[end : end + 12]
                if re.search(language.get("before", "(?!)"), before) or re.match(
                    language.get("after", "(?!)"), after
                ):
                    shown, polarity = language["negator"].format(shown), OPPOSITE[polarity]
                yield shown, polarity


@cache
def _word_forms() -> tuple[dict[str, Feeling], dict[str, dict[str, str]]]:
    """Every inflected form's feeling, and its negators, each with the plain one that it is shown as."""
    forms: dict[str, Feeling] = {}
    negators: dict[str, dict[str, str]] = defaultdict(dict)
    for language in _languages():
        if "script" not in language:
            words = language["negators"].split()
            for stem, feeling in _stems(language).items():
                for form in {feeling[0], *(stem + ending for ending in language.get("endings", "").split())}:
                    forms.setdefault(form, feeling)
                    negators[form] = dict.fromkeys(words, words[0]) | negators[form]
    return forms, negators


@cache
def _stem_patterns() -> list[tuple[dict[str, Any], dict[str, Feeling], re.Pattern[str]]]:
    listed = [(language, _stems(language)) for language in _languages() if "script" in language]
    return [(language, stems, re.compile("|".join(stems))) for language, stems in listed]


def _stems(language: dict[str, Any]) -> dict[str, Feeling]:
    return {
        stem: (first.replace("|", ""), polarity)
        for polarity in OPPOSITE
        for first, *others in (entry.split("/") for entry in language[polarity].split())
        for stem in (first.partition("|")[0], *others)
    }


@cache
def _languages() -> list[dict[str, Any]]:
    return list(tomllib.loads(Path(__file__).with_name("feelings.toml").read_text("utf-8")).values())
