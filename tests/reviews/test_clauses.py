import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdi_core.reviews.clauses import LONGEST_CLAUSE, LONGEST_REVIEW, clause_texts, clauses, sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["Stunning view", "but overpriced"],
        ["Go early.", "St. Paul's opens at 8.30 a.m. and costs Rp. 50.000!", "Worth it"],
        ["Nothing but rubbish"],
        ["Not only cheap but also fun"],
        ["The tower, however, was shut."],
        ["Très beau", "mais trop cher"],
        ["É a praia mais bonita", "mas é cara"],
        ["Bello", "ma caro"],
        ["Je suis venu avec ma fille"],
        ["경치는 좋지만", "입장료가 비싸요"],
    ],
)
def test_cuts_at_sentence_ends_and_contrasts(expected: list[str]) -> None:
    assert clause_texts(" ".join(expected)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Title\nGreat day.We loved it", ["Title", "Great day.", "We loved it"]),
        ("风景很美，但是人太多。值得去！", ["风景很美", "但是人太多。", "值得去！"]),
        ("景色は良いですが、高いです。", ["景色は良いですが", "高いです。"]),
        (" ... ", [""]),
    ],
)
def test_cuts_without_spaces(text: str, expected: list[str]) -> None:
    assert clause_texts(text) == expected


def test_a_long_run_of_full_stops_ends_a_sentence_only_before_a_space() -> None:
    stops = "." * 50_000
    for text in (f"Nice{stops}x", f"Nice{stops} x"):
        assert [text[start:end].strip(".") for start, end in clauses(text)] == ["Nice", "x"]
    assert [len(sentences(text)) for text in (f"Nice{stops}x", f"Nice{stops} x", f"St{stops} x")] == [1, 2, 2]


def test_a_sentence_may_change_its_mind_any_number_of_times() -> None:
    text = "good " + "but bad " * 20_000
    assert [text[start:end] for start, end in clauses(text)] == ["good", *["but bad"] * 20_000]


def test_a_long_review_is_read_up_to_the_limit_in_whole_clauses() -> None:
    sentence = "This is a sentence."
    assert clause_texts(f"{sentence} " * 500) == [sentence] * (LONGEST_REVIEW // 20)


@given(
    st.lists(st.sampled_from([*"a美가 ,.。\n😀!1", " but ", "word " * 30, "美" * 80, " " * 250])).map("".join)
)
def test_clauses_are_short_in_order_and_lose_no_letter(text: str) -> None:
    spans = clauses(text)
    edges = [edge for span in spans for edge in span]
    pieces = [text[start:end] for start, end in spans]
    assert edges == sorted(edges)
    assert all(0 < len(piece.encode()) <= LONGEST_CLAUSE for piece in pieces)
    assert list(filter(str.isalpha, "".join(pieces))) == list(filter(str.isalpha, text))
