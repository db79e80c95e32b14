import datetime
import json
import random
import re

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdi_core import InputError, Selection
from tdi_core.results.periods import Period
from tdi_core.results.selection import LISTS
from tdi_core.sections import documents

dates = st.builds(
    lambda day, size: str(day)[:size], st.dates(datetime.date(1990, 1, 1)), st.sampled_from([4, 7, 10])
)


@settings(derandomize=True, database=None, deadline=None)
@given(
    st.dictionaries(st.sampled_from(LISTS), st.lists(st.text(min_size=1), max_size=3)),
    st.lists(dates, min_size=2, max_size=2),
    st.booleans(),
)
def test_the_address_spells_the_whole_selection(lists, ends, others):
    selection = Selection(start=min(ends), end=max(ends), others=others, **lists)
    assert Selection.from_query(selection.query()) == selection


def test_a_period_counts_both_ends_and_only_dates_that_are_exact_enough():
    spring = Period("2024-03", "2024-05")
    dates = {
        "2024-03-01": True,
        "2024-05-31": True,
        "2024-05": True,
        "2024-06": False,
        "2023": False,
        "2024": None,
    }
    assert {date: spring.holds(date) for date in dates} == dates
    assert Period("2024", "2024").holds("2024")
    assert Period("2024-02-29", "2024-03-10").year_before().words() == "28 Feb–10 Mar 2023"
    for wrong in ({"start": "May"}, {"end": "2024-13"}, {"start": 2024, "end": 2023}, {"country": "DE"}):
        with pytest.raises(InputError):
            Selection(**wrong)


def test_old_names_and_any_spelling_work_or_say_why_not(sample):
    sample.rename("Gullwing Point", "The Point")
    chosen = sample.results(
        Selection(attraction="gullwing point", origin=["Germany", "uk", "pe"], trip_type="Family")
    ).selection
    assert chosen == Selection(attraction="The Point", origin=["DE", "GB", "PE"], trip_type="family")
    assert Selection.from_query({"place": ["A"], "year": ["2024"]}) == Selection(
        attraction="A", start=2024, end=2024
    )
    for wrong in ({"attraction": "Atlantis"}, {"group": "Atlantis"}, {"origin": "Atlantis"}):
        with pytest.raises(InputError, match="Atlantis"):
            sample.results(Selection(**wrong))


def test_a_rival_leaves_our_figures_as_they_were(reviewed, visits):
    workspace = reviewed(visits(200, share=0.3, stars=(2, 3)))
    before = workspace.results().headline, workspace.results().shares("complaints")
    reviewed(visits(200, attraction="Pier", share=0.05), group="The Bay")
    ours = workspace.results()
    assert (ours.headline, ours.attractions) == (before[0], ["Fort"])
    assert ours.shares("complaints").equals(before[1])
    assert "against 4.5 in The Bay." in next(
        finding.text for finding in ours.findings if finding.kind == "rival"
    )
    assert len(workspace.export("reviews")) == 400
    assert len(workspace.export("reviews", Selection(group="ours"))) == 200


def test_what_is_left_out_is_counted_within_the_attractions(reviewed, visits, scenes):
    reviewed(pd.concat([visits(30, user_country="Peru"), visits(7), visits(50, attraction="Pier")]))
    results = reviewed(visits(20, attraction="Zoo", user_country="Japan")).results(
        Selection(attraction="Fort", origin="PE")
    )
    assert (len(results.reviews), results.left_out) == (30, "Left out: 7 reviews with no country.")
    assert results.but(origin="JP").reviews.empty


def test_photos_without_the_field_are_said_once_and_the_reviews_stay_whole(built_sample):
    results = built_sample.results(Selection(language="de"))
    assert results.left_out == "The photos have no language, so none are counted."
    assert len(results.reviews) == (built_sample.export("reviews").language == "de").sum()


def test_periods_count_back_from_the_newest_data_and_changes_compare_like_months(reviewed, visits):
    workspace = reviewed(
        pd.concat(
            [visits(240, "2018-01", "2018-12", stars=[4]), visits(150, "2019-01", "2019-05", stars=[5])]
        )
    )
    assert next(iter(workspace.results().periods.values())) == Period("2018-06", "2019-05")
    results = workspace.results(Selection(start=2019, end=2019))
    assert results.covers == "150 reviews in Jan–May 2019"
    assert [(one.text, one.change_text, one.change_of) for one in results.headline[:2]] == [
        ("150", "+50%", "against 100 in Jan–May 2018"),
        ("5.0", "+1.0", "against 4.0 in Jan–May 2018"),
    ]


def test_the_command_line_spells_it_too(built_sample, tdi):
    options = [
        "--attraction",
        "Lantern Quarter",
        "--origin",
        "DE",
        "--from",
        "2023-06",
        "--to",
        "2024",
        "-w",
        built_sample.path,
    ]
    reviews = built_sample.export("reviews").query(
        "attraction == 'Lantern Quarter' and origin == 'DE' and '2023-06' <= date < '2025'"
    )
    assert len(tdi("export", "reviews", *options).stdout.splitlines()) == 1 + len(reviews) > 1
    lines = tdi("findings", "--json", "-w", built_sample.path).stdout.splitlines()
    assert [json.loads(line) for line in lines] == [
        {"kind": one.kind, "attraction": one.attraction, "text": one.text}
        for one in built_sample.results().findings
    ]
    assert "not a date" in tdi("findings", "--from", "May", "-w", built_sample.path, fails=True).stderr


def test_sentences_name_only_the_filters_that_reviews_have(built_sample):
    assert built_sample.results(Selection(daylight="night")).whose == ""
    assert (
        built_sample.results(Selection(origin="GB", start=2020)).whose
        == "by visitors from the United Kingdom"
    )
    assert built_sample.results(Selection(origin="JP", others=True)).whose == "(leaving out Japan)"


def test_any_selection_or_comparison_has_its_sections(built_sample):
    chance, whole = random.Random(0), built_sample.results()
    periods = list(whole.periods.values())

    def selection():
        choices = whole.library.choices | {"attraction": whole.attractions}
        lists = {name: chance.choice(values) for name, values in choices.items() if chance.random() < 0.2}
        own = Selection(others=chance.random() < 0.2, **lists)
        return own.during(chance.choice(periods)) if chance.random() < 0.5 else own

    told = []
    for _ in range(30):
        first, *others = dict.fromkeys(selection() for _ in range(chance.randint(1, 3)))
        results = built_sample.results(first)
        if others or not results.is_empty:
            document = documents.of(results.against(*others) if others else results)
            told += [section.sentence for section in document.sections]
    assert len(told) > 100
    assert [sentence for sentence in told if re.search(r"\b(nan|None|inf)\b", sentence)] == []
