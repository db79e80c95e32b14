from dataclasses import replace

import pandas as pd
import pytest

from benchmarks import honesty
from tdi_core import Selection, Workspace
from tdi_core.results.namings import names
from tdi_core.results.reviews import sentences_with
from tdi_core.sections import documents, of_comparisons, of_reviews, overall


def changes(results):
    return [(one.kind, one.measure.name, one.label, one.period.words()) for one in results.changes]


def test_a_dip_is_one_finding_with_its_recovery(reviewed, visits):
    years = [
        visits(900, "2018-01", "2021-12"),
        visits(40, "2022-01", "2022-12", stars=(1, 2, 3, 5)),
        visits(200, "2023-01", "2024-05"),
    ]
    results = reviewed(pd.concat(years)).results()
    assert changes(results) == [("falling", "stars", "", "2022")]
    low = f"{years[1].rating.mean():.1f}"
    assert (
        results.findings[0].text
        == f"Stars at Fort fell to {low} in 2022, from 4.5 in 2019–2021. Since then: back at 4.5."
    )
    assert len(results.findings[0].evidence()) == 40
    assert changes(results.but(start=2022, end=2022)) == changes(results)
    assert changes(results.but(end=2021)) == changes(results.but(start=2024)) == []


def test_a_new_complaint_is_found_and_the_import_says_so(reviewed, visits):
    reviewed(visits(2000, share=0.1))
    results = reviewed(visits(40, "2024-01", "2024-01", share=0.5, about="Safety")).results()
    assert ("new", "complaints", "Safety", "Jan 2024") in changes(results)
    news = overall.latest_import(results)
    assert news.sentence.startswith("40 new reviews")
    assert (
        "50% of reviews in the latest import complain about safety, against 0% before."
        in news.table.Finding.tolist()
    )


def test_a_new_platform_or_attraction_is_no_change(reviewed, visits):
    rows = [
        visits(600, platform="Google"),
        visits(600, "2023-01", stars=(2, 3), platform="Yelp"),
        visits(600, "2023-01", stars=(1, 2), attraction="Pier", platform="Google"),
    ]
    assert changes(reviewed(pd.concat(rows)).results()) == []


def test_shuffled_dates_seldom_give_a_change(reviewed, visits):
    rows = [
        visits(n, stars=(1, 3, 4, 4, 5, 5, 5, 5, 5, 5), share=0.1, attraction=f"Place {n}")
        for n in (150, 400, 1500)
    ]
    assert honesty.false_changes(reviewed(pd.concat(rows)).results(), 60) <= 0.05


def test_a_different_mix_of_places_is_no_difference_in_taste(reviewed, visits):
    dear, cheap = {"share": 0.5, "stars": (2, 3)}, {"attraction": "Park", "share": 0.1}
    rows = [
        visits(400, user_country="Peru", **dear),
        visits(40, user_country="Peru", **cheap),
        visits(40, user_country="Japan", **dear),
        visits(400, user_country="Japan", **cheap),
    ]
    peru = reviewed(pd.concat(rows)).results(Selection(origin="PE"))
    comparison = peru.against(Selection(origin="PE", others=True))
    assert (comparison.title, comparison.findings, peru.findings) == ("Peru against everyone else", [], [])
    assert comparison.table("complaints").value.tolist() == pytest.approx([0.3, 0.3])
    assert of_comparisons.gaps(comparison).sentence == "No clear difference."


def test_a_markets_findings_are_what_sets_it_apart(reviewed, visits):
    rows = [
        visits(150, user_country=country, attraction=place, share=share, about=about)
        for place in ("Fort", "Park")
        for country, about, share in (
            ("Peru", "Price", 0.4),
            ("Peru", "Food", 0.1),
            ("Japan", "Price", 0.1),
            ("Japan", "Food", 0.4),
        )
    ]
    found = reviewed(pd.concat(rows)).results(Selection(origin="PE")).findings
    assert (found[0].kind, len(found[0].evidence())) == ("market", 120)
    assert found[0].text == (
        "20% of reviews by visitors from Peru complain about price, "
        "against 5% by everyone else at the same attractions."
    )


def test_a_complaints_cost_holds_the_attraction_equal(reviewed, visits):
    rows = pd.concat(
        [visits(400, share=0.5, stars=[3]), visits(400, attraction="Park", share=0.1, stars=[5])]
    )
    rows["rating"] -= rows.complaint == "Price"
    [row] = reviewed(rows).results().costs().itertuples()
    assert (row.label, row.count, row.clear) == ("Price", 240, True)
    assert (row.stars_lost, row.off_average) == pytest.approx((1, 0.3), abs=1e-3)


def test_a_trend_shows_volumes_and_gaps(reviewed, visits):
    rows = [
        visits(40 * 9, "2011-01", "2019-12"),
        visits(3, "2021-01", "2021-12"),
        visits(26, "2022-01", "2022-12"),
    ]
    trend = reviewed(pd.concat(rows)).results().trend().set_index("period")
    assert trend.reviews["2019":].to_dict() == {"2019": 40, "2020": 0, "2021": 3, "2022": 26}
    assert trend.enough["2019":].tolist() == [True, False, False, True]


def test_five_reviews_are_too_few_to_say(reviewed, visits):
    results = reviewed(pd.concat([visits(5), visits(5, attraction="Pier")])).results()
    assert [figure.label for figure in results.headline] == ["Reviews"]
    comparison = results.at("Fort").against(Selection(attraction="Pier"))
    sections = (
        overall.stands_out(results),
        of_reviews.stars_beside_words(results),
        of_comparisons.gaps(comparison),
    )
    assert {section.sentence for section in sections} == {"Too few to say."}


def test_the_samples_findings_are_not_obvious_and_lead_to_their_evidence(built_sample):
    found = built_sample.results().findings
    assert len(found) >= 4
    assert all(finding.p < 0.05 and len(finding.evidence()) for finding in found)
    assert not [
        one.text
        for one in found
        if one.kind == "themes" and one.subject in ("Temples and worship", "Sea and coast")
    ]
    gap = built_sample.results().image_gap().set_index("label").loc["Food and drink"]
    assert gap.share < 0.03 < 0.1 < gap.rest


def test_every_mark_leads_to_as_many_photos_or_reviews_as_it_counts(built_sample):
    ours = built_sample.results()
    subjects = [
        ours,
        ours.at("Lantern Quarter"),
        ours.at("Gullwing Point").against(Selection(attraction="Mirrorpine Lake")),
    ]
    for section in (section for subject in subjects for section in documents.of(subject).sections):
        assert all(header[0].isupper() and "_" not in header for header in section.table)
        marks = section.chart.marks if section.chart else pd.DataFrame()
        for mark in marks.head(6).itertuples():
            count = mark.value if section.chart.unit == "count" else mark.count
            evidence = section.evidence(mark.category, mark.series)
            assert evidence.title
            if pd.notna(count):
                assert len(evidence) == count, (section.title, mark)


def test_search_marks_the_sentence_and_takes_words_literally():
    texts = [(1, "Nice. The TICKET (a+b) is dear! Go."), (2, "Tickets sell out"), (3, "입장료가 비싸요")]
    assert sentences_with(texts, "ticket", True).to_numpy().tolist() == [[1, 5, 31]]
    assert sentences_with(texts, "ticket", False).review_id.tolist() == [1, 2]
    assert sentences_with(texts, "입장료", True).review_id.tolist() == [3]
    assert sentences_with(texts, "(a+", False).review_id.tolist() == [1]


def test_borobudurs_2022_is_its_first_finding(real_data, tmp_path):
    workspace = Workspace(tmp_path / "tdi.db")
    workspace.import_files(real_data / "reviews/exports/Borobudur.csv")
    assert workspace.results().findings[0].text.startswith("Stars at Borobudur fell to 2.8 in 2022")


def test_a_quote_that_names_its_subject_comes_first(built_sample):
    results = built_sample.results()
    evidence = results.evidence("complaints", "Price")
    said = [quote.text for quote in results.library.quoted(evidence.reviews)]
    naming = [text for text in said if "price" in text.lower()]
    assert 0 < len(naming) < len(said)
    order = sorted(range(len(said)), key=lambda row: names(said[row], "Price"))
    worst_first = replace(evidence, reviews=evidence.reviews.iloc[order[-30:]])
    assert not names(said[order[-30:][0]], "Price")
    assert names(results.library.quotes(worst_first, 1)[0].text, "Price")
