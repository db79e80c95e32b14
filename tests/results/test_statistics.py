import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest, ttest_1samp

from benchmarks import honesty
from tdi_core.results import statistics, tallies
from tdi_core.results.gap import congruence


def items(groups, visitors=None):
    return pd.DataFrame({"attraction": list(groups), "visitor": visitors or range(len(groups))})


def test_independent_items_get_wilsons_interval():
    row = statistics.shares(items("a" * 50), pd.Series("food", range(10))).iloc[0]
    expected = binomtest(10, 50).proportion_ci(method="wilson")
    assert (row.share, row.low, row.high) == pytest.approx((0.2, expected.low, expected.high))


def test_one_visitors_many_photos_are_too_few_to_say():
    table = statistics.against_rest(
        items("a" * 200 + "b" * 200, [0] * 200 + [*range(1, 201)]), pd.Series("food", range(200))
    )
    assert table.enough.tolist() == [False, True]
    assert table.p.isna().all()


def test_peers_exclude_the_attraction_itself():
    table = statistics.against_rest(items("a" * 20 + "b" * 20 + "c" * 60), pd.Series("food", range(28)))
    assert table.rest.tolist() == pytest.approx([8 / 80, 20 / 80, 28 / 40])


def test_holm_stops_at_the_first_failure():
    assert statistics.passes(pd.Series([0.04, 0.01, np.nan, 0.03])).tolist() == [False, True, False, False]


@pytest.mark.parametrize("share", [0.1, 0.5])
@pytest.mark.parametrize("likeness", [0, 0.5])
def test_intervals_cover_about_95_in_100(share, likeness):
    assert 0.93 <= honesty.coverage(share, likeness) <= 0.995


def test_two_halves_of_one_attraction_rarely_differ(built_sample):
    assert honesty.false_findings(built_sample.results(), 60) <= 0.05


def test_congruence_is_the_overlap_of_the_two_mixes():
    assert congruence(pd.DataFrame({"share": [0.8, 0.8, 0], "rest": [0.25, 0.25, 0.5]})) == 0.5


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.tuples(st.sampled_from("ab"), st.integers(0, 4), st.sampled_from("xyz")),
        max_size=30,
    )
)
def test_shares_add_up_and_lie_inside_their_intervals(rows):
    frame = pd.DataFrame(rows, columns=["attraction", "visitor", "label"]).astype({"visitor": int})
    table = statistics.against_rest(frame, frame.label)
    assert table["count"].sum() == len(rows)
    assert np.allclose(table.groupby("attraction").share.sum(), 1)
    assert (
        (table.low >= 0) & (table.low <= table.share) & (table.share <= table.high) & (table.high <= 1)
    ).all()


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(
        st.tuples(st.sampled_from("ab"), st.integers(0, 12), st.sets(st.sampled_from("xyz"))), min_size=1
    )
)
def test_tallies_are_what_a_plain_group_by_gives(rows):
    frame = pd.DataFrame(rows, columns=["attraction", "visitor", "labels"]).rename(index=lambda n: 3 * n + 2)
    labels = frame.labels.explode().dropna().astype(pd.CategoricalDtype(list("xyz")))
    tally = tallies.of_labels(frame, labels, pd.Categorical(frame.attraction, list("ab")))
    for column, label in enumerate("xyz"):
        has = frame.labels.map(lambda own, label=label: label in own)
        visits = has.groupby([frame.attraction, frame.visitor]).agg(count="sum", total="size")
        plain = visits.assign(
            visitors=1,
            total_squared=visits.total**2,
            count_squared=visits["count"] ** 2,
            count_by_total=visits["count"] * visits.total,
        )
        for name, sums in plain.groupby("attraction").sum().reindex(list("ab"), fill_value=0).items():
            assert np.broadcast_to(getattr(tally, name), (2, 3))[:, column].tolist() == sums.tolist()


def test_mean_stars_get_about_students_interval():
    rated = items("a" * 200).assign(rating=np.random.default_rng(0).choice([1.0, 3, 4, 5], 200))
    [row] = statistics.stars(rated).itertuples()
    assert (row.stars, row.low, row.high) == pytest.approx(
        (rated.rating.mean(), *ttest_1samp(rated.rating, 0).confidence_interval()), abs=0.002
    )
