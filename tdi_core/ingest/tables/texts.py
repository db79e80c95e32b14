"""Which columns hold what the visitor wrote: the text, its title and its translation."""

import re
from collections.abc import Sequence

from tdi_core.ingest.tables.groups import FEWEST_ROWS
from tdi_core.ingest.tables.headers import UNSPACED
from tdi_core.ingest.tables.profiles import SAMPLE, Column
from tdi_core.ingest.tables.words import word_lists

NEVER_WORDS = "reply id link photo file address language date count other category label average"
TRANSLATED = re.compile(r"(?i)[\W_](en|eng)$|^en[\W_]")  # "en" is a word too, so only at the ends
SENTENCE = 25  # letters that the answers to an open question come to, and those to a closed one do not
DIGIT = re.compile(r"\d")
TERM = re.compile(rf"[{UNSPACED}]{{2}}|[^\W\d_{UNSPACED}]{{3,}}")
# The share of a column's words that its reviews use. It was 0.02 for authors' names in four public
# exports, and from 0.66 to 0.92 for titles in seven.
FEW_ECHOES, MANY_ECHOES = 0.3, 0.6
FEWEST_UNNAMED = 10  # texts that make a table without the help of a header; a sheet of remarks has fewer


def text_columns(free: Sequence[Column]) -> list[Column]:
    """The best one, or all the boxes of a form."""
    own = [one for one in free if not _is_translation(one) and not one.has("machine")]
    boxes = [one for one in own if _is_box(one)]
    rest = [one for one in own if one not in boxes]
    best = _longest([one for one in rest if _is_named_text(one)])
    unnamed = _longest([one for one in rest if is_unnamed_text(one)])
    if not best or (
        unnamed and unnamed.filled > 0.8 and best.length < 50 and unnamed.length > 3 * best.length
    ):
        best = unnamed or best
    if boxes:
        if any(one.has("liked") for one in boxes):
            also = [best] if best and _is_named_text(best) and best.length > 2 * SENTENCE else []
        else:
            also = [one for one in rest if _is_named_text(one) and one.prose > 0.4]
            if len(boxes) > 1:  # a survey, not all of whose boxes have a known name
                also += [one for one in rest if is_unnamed_text(one) and _is_written_freely(one)]
        return sorted((one for one in free if one in boxes or one in also), key=_is_side_box)
    if not best or not best.sample:  # a copy that a script made is better than nothing
        best = _longest([one for one in free if one not in own and _is_named_text(one)]) or best
    return [best] if best else []


def translation_columns(free: Sequence[Column], texts: Sequence[Column]) -> list[Column]:
    found = [
        one
        for one in free
        if _is_translation(one) and not one.has(f"{NEVER_WORDS} title machine place name")
        if one.prose > 0.2 or (one.has("text review") and one.length != 0 and one.variety > 0.5)
    ]
    return found if len(texts) > 1 else found[:1]


def title_score(column: Column, words: Sequence[Column]) -> float:
    if column.numbers > 0.5 or column.links > 0.5 or _is_translation(column):
        return 0
    names = {"review title": 9, "place review title": 8, "title": 7}
    if (score := column.named(names, also="text original rating")) > 0:
        return score
    if not _is_short_beside(column, words):
        return 0
    if column.named({"review": 2, "text": 2, "description": 2}, also="review text") > 0:
        return 0 if _starts(words[0], column) else 4
    if column.tags or column.filled <= 0.8 or column.variety < 0.5:
        return 0
    # Names, which must not be kept, have a capital in every word, and are not the reviews' words.
    are_phrases = column.share(lambda cell: re.search(r"^\D+ [a-z]{3}", cell)) > 0.4
    if len(column.sample) < FEWEST_ROWS:
        return 2 * are_phrases
    if column.share(DIGIT.search) > 0.5 or _starts(words[0], column):
        return 0
    echoes = echo(column, words)
    return 2 + echoes if echoes > (FEW_ECHOES if are_phrases else MANY_ECHOES) else 0


def may_be_titles(column: Column, words: Sequence[Column]) -> bool:
    """Whether a column is worth a note, on less evidence than it takes to use it."""
    if column.has(f"{NEVER_WORDS} machine translation place person name") or column.filled < 0.3:
        return False
    if not _is_short_beside(column, words) or column.variety < 0.5 or _starts(words[0], column):
        return False
    if column.prose <= 0.4 or column.share(DIGIT.search) > 0.5:  # "9 reviews · 2 photos"
        return False
    return column.origins < 0.4 and not _are_replies(column)


def echo(column: Column, words: Sequence[Column]) -> float:
    """The share of a column's words that the reviews use too."""
    used = {term for one in words for cell in one.sample for term in TERM.findall(cell[:500].lower())}
    own = [term for cell in column.sample for term in TERM.findall(cell.lower())]
    return sum(term in used for term in own) / max(1, len(own))


def is_sure(text: Column) -> bool:
    """Whether the header alone shows a table of reviews, and not any document or a list of places."""
    is_named = text.has("review text caption liked") and text.unknown < 3
    return is_named or text.has("answer") or text.header.endswith(("?", "？"))


def stands_out(text: Column, columns: Sequence[Column]) -> bool:
    """Whether a column is, by its values alone, the one that holds what people wrote."""
    if len(text.sample) < FEWEST_UNNAMED or text.filled < 0.8 or not _is_written_freely(text):
        return False
    rivals = [one for one in columns if one is not text and one.prose > 0.4 and one.variety > 0.5]
    return is_unnamed_text(text) and all(2 * one.length < text.length for one in rivals)


def says_more(column: Column, taken: Sequence[Column]) -> bool:
    """Whether a column has far more words than the text, some where that has none, or others by its name."""
    if column.has(f"{NEVER_WORDS} machine translation title") or not _is_written_freely(column):
        return False
    if (column.has("place person") and not column.has("review text")) or _are_replies(column):
        return False
    if column.share(lambda cell: cell[0] == "<") > 0.5:
        return False
    rows = zip(column.cells, *(one.cells for one in taken), strict=True)
    alone = sum(bool(own) and not any(others) for own, *others in rows)
    said = sum(one.length * one.filled for one in taken)
    if alone > 0.1 * len(column.cells) or column.length * column.filled > 1.5 * said:
        return True
    is_box = column.named({"review": 1, "text": 1, "liked": 1}, also="review text") > 0
    return is_box and column.filled > 0.1 and not any(_starts(one, column) for one in taken)


def is_unnamed_text(column: Column) -> bool:
    if not column.tags <= {"visit", "full", "original", "written", "overall", "rating", "sight"}:
        return False
    if column.variety < 0.2 or len(set(column.sample)) == 1 < len(column.sample):  # a page's small print
        return False
    return column.prose > 0.4 and not _are_replies(column) and column.origins < 0.4


def _is_short_beside(column: Column, words: Sequence[Column]) -> bool:
    """Booking's stock titles repeat, so that a long file has little variety."""
    if not column.sample or column.length > min(80, 0.7 * sum(one.length for one in words)):
        return False
    return column.variety > 0.2 and column.dates < 0.4


def _is_named_text(column: Column) -> bool:
    if not column.has("review text caption description translation machine") or column.has(NEVER_WORDS):
        return False
    if column.has("title name location town country home source platform") and not column.has("text"):
        return False
    if column.has("title") or (column.has("place person") and not column.has("review text")):
        return False
    if (
        column.has("rating machine translation description")
        and not column.has("text")
        and column.prose <= 0.4
    ):
        return False
    if column.has("place") and column.variety < 0.5:
        return False
    return column.numbers < 0.9 and column.links < 0.5 and (column.length > 60 or column.dates < 0.5)


def _is_box(column: Column) -> bool:
    if column.has("reply title") or column.numbers > 0.5:
        return False
    if column.has("liked") and not column.is_question:
        return not column.has(NEVER_WORDS) and column.prose > 0.2
    if column.has("answer") and not column.has("id date"):
        return column.prose > 0.4 and column.variety > 0.5
    is_open = column.is_question and column.variety > 0.5 and column.length > SENTENCE
    return is_open and column.prose > 0.4 and not column.has("name address") and column.origins < 0.4


def _is_side_box(column: Column) -> bool:
    """The main box asks for the reason for the rating, and names nothing in particular."""
    is_plain = not column.unknown and not column.has("aspect liked")
    return not (is_plain and column.has("answer") and column.has("rating overall review"))


def _is_written_freely(column: Column) -> bool:
    return column.prose > 0.6 and column.variety > 0.8 and column.length > 2 * SENTENCE


def _longest(columns: Sequence[Column]) -> Column | None:
    """The most words that differ from row to row. A place's description is long, but always the same."""

    def merit(column: Column) -> float:
        weight = 3 if column.has("original") else 0.7 if column.unknown or column.has("description") else 1
        weight *= 1 - 0.99 * column.share(
            lambda cell: cell[0] == "<"
        )  # the page's source, kept beside the text
        return weight * column.length * column.filled * column.variety

    return max(columns, key=merit, default=None)


def _is_translation(column: Column) -> bool:
    return column.has("translation") or (column.has("text review") and bool(TRANSLATED.search(column.header)))


def _are_replies(column: Column) -> bool:
    openings = word_lists("values")["replies"].split(",")
    return column.share(lambda cell: any(opening in cell[:80].lower() for opening in openings)) > 0.4


def _starts(text: Column, column: Column) -> bool:
    """Whether a column is only the beginning of the text, as a page shows before "More"."""
    pairs = [pair for pair in zip(text.cells[:SAMPLE], column.cells, strict=False) if pair[1]]
    return 2 * sum(whole.startswith(part[:20]) for whole, part in pairs) > len(pairs)
