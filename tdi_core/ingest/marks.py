"""The hashes by which a review is known again: of its words, its id and its link."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tdi_core.ingest.cells import without_fold_mark
from tdi_core.ingest.records import Review

SHORTEST_ID = 8  # shorter ids are often row numbers, which the next export gives to other reviews
SHORT_TEXT_BYTES = 30  # "Great!" and "좋아요" are written by many people
MOST_REPEATS = 2  # of a short review under one mark; more are different people's
PLACE_PAGE = re.compile(r"(?i)[^#]*(/(attraction|hotel|restaurant)_review-|/maps/place/)[^#]*(#reviews)?")
TRIPADVISOR_ID = re.compile(r"(?i)ShowUserReviews-g\d+-d\d+-r(\d+)")
SITE = re.compile(r"(?i)^https?://(www\.)?")


class Marks(NamedTuple):
    words: int
    id: int | None
    link: int | None


def of(reviews: Sequence[Review]) -> list[Marks]:
    """Of one table's reviews. An id or link that different reviews share identifies none."""
    words = [_number(_bare(review.text)) for review in reviews]
    ids = _own([_id(review) for review in reviews], reviews, words)
    links = _own([_link(review.link or "") for review in reviews], reviews, words)
    return list(map(Marks, words, ids, links))


def is_short(text: str) -> bool:
    return len(text[:SHORT_TEXT_BYTES].encode()) < SHORT_TEXT_BYTES


def _bare(text: str) -> str:
    """Without what exports, and older versions of TDI, spell differently."""
    return "".join(unicodedata.normalize("NFKC", without_fold_mark(text)).casefold().split()).strip("[]'\"")


def _id(review: Review) -> str:
    """Tripadvisor's exports always have the link, and only sometimes the id that it holds."""
    in_link = TRIPADVISOR_ID.search(review.link or "")
    given = review.external_id or ""
    return given if len(given) >= SHORTEST_ID else in_link[1] if in_link else ""


def _link(link: str) -> str:
    in_link = TRIPADVISOR_ID.search(link)  # the rest differs between its national sites
    return in_link[0] if in_link else "" if PLACE_PAGE.fullmatch(link) else SITE.sub("", link)


def _own(marks: list[str], reviews: Sequence[Review], words: list[int]) -> list[int | None]:
    counts, shared = Counter(marks), {""}
    first: dict[str, object] = {}
    for mark, review, said in zip(marks, reviews, words, strict=True):
        if mark and counts[mark] > 1:
            short = is_short(review.text)
            sign = (said, review.visitor, short and (review.rating, review.date))
            if first.setdefault(mark, sign) != sign or (
                short and not review.visitor and counts[mark] > MOST_REPEATS
            ):
                shared.add(mark)
    return [None if mark in shared else _number(mark) for mark in marks]


def _number(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)
