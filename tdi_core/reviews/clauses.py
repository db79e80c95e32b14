"""Cut a review into clauses that each hold one opinion: at sentence ends, and at words such as "but"."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

Span = tuple[int, int]

# In UTF-8 bytes, which follow token counts across scripts better than characters do. No clause of this
# size reaches the encoder's 128 tokens in practice, so nothing is cut off.
LONGEST_CLAUSE = 200
# Sentiment is judged on the clauses in this much of a review, about 180 English words, as it was trained.
# Aspects, word weights and feelings come from the whole text.
LONGEST_REVIEW = 1000

_ABBREVIATIONS = ("st", "mt", "mr", "mrs", "ms", "dr", "rp", "rs", "ca", "vs", "approx", "incl", "[a-z]")
# A run of full stops is tried from its first, and from its second in case the first is an abbreviation's.
# Trying it from each one would take quadratic time.
_SENTENCE_END = re.compile(
    r"\n|[。！？；।؟]+[”」』）]*|[!?]+[\"”')]*|;\s|(?=[.…])(?<![.…]{2})"
    + "".join(rf"(?<!\b(?i:{word}))" for word in _ABBREVIATIONS)
    + r"[.…]+[\"”')]*(?=\s|[A-ZÀ-Þ][^A-Z.]|[\u3040-\ud7af])"
)
_CONTRAST = re.compile(
    r"(?<!nothing )(?<!anything )(?<!help )\b(?=(?:but(?! also)|however|although|whereas|unfortunately|"
    r"par contre|cependant|aber|jedoch|allerdings|pero|aunque|sin embargo|però|porém|maar|tapi|tetapi|namun|"
    r"sayangnya|mutta|ancak|fakat|nhưng|но|однако|але|αλλά|لكن)\b)|(?<=, )(?=(?:yet|though|men|ale)\b)|"
    r"(?=但|不过|不過|可是|然而|只是|แต่)|(?<=，)(?=就是)|"
    r"(?:지만|[는은인한운싼]데|으나),?\s|(?:けれども?|けど|[すただるい]が(?=、)|[でま]すが|ものの(?=、))、?",
    re.IGNORECASE,
)
# Each of these means "but" in one language and "more" or "my" in another, which its commonest words betray.
_AMBIGUOUS = (
    (re.compile(r"\b(?=mais\b)", re.I), re.compile(r"[ãõ]|\b(?:é|e|o|muito|uma?|com|do|em)\b", re.I)),
    (re.compile(r"\b(?=ma\b)", re.I), re.compile(r"\b(?:et|est|avec|je|les|pour|très|de|nie)\b", re.I)),
    (re.compile(r"\b(?=mas\b)", re.I), re.compile(r"\b(?:y|el|la|lo|muy|es|dan|yang|di)\b", re.I)),
)
_PAUSES = (re.compile(r"[,，、:]\s|[，、]|\s[-–—]\s"), re.compile(r"\s"), re.compile("."))
_CONTENT = re.compile(r"[^\s,，、;.。].*(?<![\s,，、;])", re.DOTALL)
_MEANING = re.compile(r"[^\W\d_]|[\u2600-\u27bf\U0001f300-\U0001faff]")  # a letter or an emoji


def sentences(text: str) -> list[Span]:
    return list(_cut(text, (0, len(text)), [end.end() for end in _SENTENCE_END.finditer(text)]))


def clauses(text: str) -> list[Span]:
    contrasts = [_CONTRAST, *(word for word, other in _AMBIGUOUS if not other.search(text))]
    return [
        piece
        for sentence in sentences(text)
        for clause in _cut(text, sentence, _turns(text, sentence, contrasts))
        for piece in _shorten(text, clause)
    ]


def opening_clauses(text: str) -> list[Span]:
    """The clauses that start within LONGEST_REVIEW bytes. A text without any gives one empty clause."""
    return opening(text, clauses(text)) or [(0, 0)]


def opening(text: str, spans: list[Span]) -> list[Span]:
    limit = len(text.encode()[:LONGEST_REVIEW].decode(errors="ignore"))
    return spans[:1] + [span for span in spans[1:] if span[0] < limit]


def clause_texts(text: str) -> list[str]:
    return [text[start:end] for start, end in opening_clauses(text)]


def map_clauses(
    read: Callable[[list[str]], np.ndarray], texts: Sequence[str], spans: list[list[Span]]
) -> list[np.ndarray]:
    """Read all the clauses at once, which fills the encoder's batches, and give each text its own rows."""
    rows = read([text[start:end] for text, own in zip(texts, spans, strict=True) for start, end in own])
    return np.split(rows, np.cumsum([len(own) for own in spans])[:-1])


def _turns(text: str, sentence: Span, contrasts: list[re.Pattern[str]]) -> list[int]:
    """Where the sentence changes its mind. Scraps, and asides as in "It is, however,", stay attached."""
    start, end = sentence
    turns = []
    for place in sorted(found.end() for word in contrasts for found in word.finditer(text, start, end)):
        after = text[place : min(place + 10, end)].lower()  # all the rest, each time, would be quadratic
        aside = after == "however." or (text.endswith(", ", start, place) and after.startswith("however,"))
        if not aside and len(after.encode()) >= 6 and len(text[start:place].strip(" ,").encode()) >= 4:
            turns.append(start := place)
    return turns


def _shorten(text: str, span: Span) -> Iterator[Span]:
    """Halve a run-on clause at the pause nearest its middle, until the pieces are short."""
    start, end = span
    if len(text[start:end].encode()) <= LONGEST_CLAUSE:
        yield span
        return
    margin = (end - start) // 5
    pauses = (
        [found.end() for found in pause.finditer(text, start + margin, end - margin)] for pause in _PAUSES
    )
    middle = min(next(filter(None, pauses)), key=lambda place: abs(2 * place - start - end))
    for half in _cut(text, span, [middle]):
        yield from _shorten(text, half)


def _cut(text: str, span: Span, places: list[int]) -> Iterator[Span]:
    """The trimmed pieces between the places, without those that say nothing."""
    for start, end in pairwise([span[0], *places, span[1]]):
        if _MEANING.search(text, start, end) and (content := _CONTENT.search(text, start, end)):
            yield content.span()
