import pandas as pd
import pytest

from tdi_core.results.findings import evidence, findings
from tdi_core.results.gap import image_gap
from tdi_core.results.reviews import aspect_table, best_mentions, sentences_with, trend
from tdi_core.results.segments import Segment, with_segment_fields
from tdi_core.results.view import View
from tdi_core.store import snapshot


@pytest.fixture(scope="module")
def view(built_sample):
    with built_sample.open() as db:
        return View.of(snapshot.read(db), "DE")


def test_segments_say_what_they_leave_out():
    rows = pd.DataFrame(
        {"date": ["2024-12-01", "2024", None, "2023-07"], "origin": ["DE", "FR", None, "DE"]}, dtype=str
    )
    rows = with_segment_fields(rows, "DE")
    assert Segment(residence=("Foreign",)).select(rows)[0].index.tolist() == [1]
    kept, lacking = Segment(season=("Dec–Feb",), daylight=("night",)).select(rows)
    assert (kept.index.tolist(), lacking) == ([0], {"month": 2})


def test_a_segment_narrows_photos_reviews_and_mentions(view):
    domestic = view.within(Segment(residence=("Domestic",)))
    assert set(domestic.photos.origin) == set(domestic.reviews.origin) == {"DE"}
    assert set(domestic.opinions.review_id) <= set(domestic.reviews.index)
    assert len(domestic.official) == 50


def test_findings_are_true_of_their_evidence(view):
    found = findings(view)
    assert 3 <= len(found) <= 5
    for finding in (f for f in found if f.kind in ("theme", "daylight")):
        share = len(evidence(view, finding)) / len(view.at(finding.attraction).photos)
        assert f"{share:.0%} of photos at {finding.attraction}" in finding.text
    assert all(finding.p < 0.05 and len(evidence(view, finding)) for finding in found)


def test_the_gap_shows_what_our_own_photos_leave_out(view):
    food = image_gap(view).set_index("label").loc["Food and drink"]
    assert food.share < 0.03 < 0.1 < food.rest


def test_each_count_of_complaints_leads_to_as_many_reviews(view):
    aspects = aspect_table(view.at("Lantern Quarter")).set_index("label")
    assert aspects.complaints.idxmax() == "Crowds and queues"
    for aspect, count in aspects.complaints.items():
        assert len(best_mentions(view.at("Lantern Quarter"), aspect, "negative")) == count


def test_a_trend_keeps_to_periods_with_enough_reviews(view):
    table, _ = trend(view)
    assert table.period.nunique() >= 4
    assert table.total.min() >= 15


def test_search_marks_the_sentence_and_takes_words_literally():
    texts = [(1, "Nice. The TICKET (a+b) is dear! Go."), (2, "Tickets sell out"), (3, "입장료가 비싸요")]
    assert sentences_with(texts, "ticket", True).to_numpy().tolist() == [[1, 5, 31]]
    assert sentences_with(texts, "ticket", False).review_id.tolist() == [1, 2]
    assert sentences_with(texts, "입장료", True).review_id.tolist() == [3]
    assert sentences_with(texts, "(a+", False).review_id.tolist() == [1]
