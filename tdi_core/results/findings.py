"""Plain sentences about the data, ranked by what a marketer would act on.

Each has passed a test, corrected for all the tests made with it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import pandas as pd

from tdi_core.results import reviews, statistics
from tdi_core.results.changes import Change
from tdi_core.results.evidence import Evidence
from tdi_core.results.gap import image_gap
from tdi_core.results.measures import (
    COMPARED,
    COMPLAINTS,
    PRAISE,
    SENTIMENT,
    STARS,
    THEMES,
    Measure,
    with_theme,
)
from tdi_core.results.view import View
from tdi_core.wording import country_in_a_sentence, country_name, percent

MOST = 20
HALF_LIFE = 24  # months, of the interest in a change
LEAST_RATIO = 1.25  # 60% against 55% is real in a large workspace, and tells nobody anything
LEAST_COST = 0.02  # stars off the average
# How much a gap of the least size is worth. The weights only rank.
WORTH = {STARS: 3.0, SENTIMENT: 2.0, COMPLAINTS: 2.0, PRAISE: 1.0, THEMES: 0.8}
# What follows from the kind of place: a temple shows temples and is praised for its history.
OBVIOUS = {
    *("Architecture", "Temples and worship", "Ruins and history", "Monuments and statues", "Art and museums"),
    *(
        "Interiors and details",
        "Parks and gardens",
        "Mountains",
        "Nature and countryside",
        "Lakes and rivers",
    ),
    *("Sea and coast", "Snow and ice", "Streets and city life", "Places to stay", "Signs and information"),
    *("Scenery", "History and culture", "Activities"),
}
DEFINING = 0.35  # a subject in this much of a place's photos or praise is what the place is


@dataclass(frozen=True)
class Finding:
    kind: str
    attraction: str | None  # None where it is about several
    text: str
    subject: str
    worth: float
    p: float
    evidence: Callable[[], Evidence] = field(repr=False, compare=False)
    is_illustrated: bool = (
        True  # an example would show what it says, as it would not where there is less of it
    )

    @property
    def family(self) -> str:
        return "change" if self.kind in ("rising", "falling", "new") else self.kind


@dataclass(frozen=True)
class Side:
    """Some photos and reviews, as a sentence speaks of them."""

    view: Callable[[], View]
    label: str
    phrase: str
    attraction: str | None = None


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    """The weightiest first, with each repeat of a kind, a subject or an attraction counting for less."""
    left, chosen = sorted(findings, key=lambda finding: -finding.worth)[: 10 * MOST], list[Finding]()
    worth = [finding.worth for finding in left]
    while left and len(chosen) < MOST:
        best = worth.index(max(worth))
        chosen.append(last := left.pop(best))
        del worth[best]
        for number, other in enumerate(left):
            repeats = (other.family == last.family) + (other.subject == last.subject)
            worth[number] *= 0.6**repeats * (0.9 if other.attraction == last.attraction else 1)
    return chosen


def of_gaps(
    tables: dict[Measure, pd.DataFrame],
    side_of: Callable[[object], Side],
    others: str,
    kind: str,
    weight: float = 1,
) -> list[Finding]:
    """From tables with `side`, `label`, `value`, `rest` and `p`. `others` follows the rest's figure."""
    tested = pd.concat([table.p.astype(float) for table in tables.values()], keys=range(len(tables)))
    passed, found = statistics.passes(tested), []
    for number, (measure, table) in enumerate(tables.items()):
        table = table[passed[number]] if len(table) else table
        gap = (table.value - table.rest).abs()
        clear = gap >= (
            measure.least_gap
            if measure is STARS
            else table[["value", "rest"]].min(axis=1) * (LEAST_RATIO - 1)
        )
        table = table.assign(gap=gap)[clear & (gap >= measure.least_gap)]
        for row in table.sort_values("gap", ascending=False).head(2 * MOST).itertuples():
            side = side_of(row.side)
            claim = measure.says(measure.claim, row.label, row.value, side.phrase)
            text = f"{claim}, against {measure.amount(row.rest)} {others}."
            worth = weight * WORTH[measure] * (row.gap / measure.least_gap) ** 0.5
            worth /= 2 if measure in (COMPLAINTS, SENTIMENT) and row.value < row.rest else 1  # nothing to fix
            evidence = partial(_evidence, measure, side, row.label, row.value < row.rest)
            found.append(
                Finding(
                    kind or measure.name,
                    side.attraction,
                    text,
                    _subject(measure, row.label),
                    worth,
                    row.p,
                    evidence,
                    _shows(measure, row.value > row.rest),
                )
            )
    return found


def worth_telling(
    tables: dict[Measure, pd.DataFrame], *, without_obvious: bool
) -> dict[Measure, pd.DataFrame]:
    """Without what another row says as well, what only longer reviews explain, and perhaps the obvious."""
    said = pd.concat([tables[PRAISE], tables[COMPLAINTS]]).groupby("side")[["value", "rest"]].sum()
    kept = dict(tables) | {SENTIMENT: tables[SENTIMENT][tables[SENTIMENT].label == "negative"]}
    for measure in (PRAISE, COMPLAINTS):
        table = tables[measure]
        expected = table.rest * table.side.map(said.value / said.rest).astype(
            float
        )  # had they as much to say
        is_more = (table.value > table.rest) & (table.value >= LEAST_RATIO * expected)
        kept[measure] = table[
            is_more | ((table.value < table.rest) & (LEAST_RATIO * table.value <= expected))
        ]
    for measure in (THEMES, PRAISE) if without_obvious else ():
        table = kept[measure]
        kept[measure] = table[~table.label.isin(OBVIOUS) & (table[["value", "rest"]].max(axis=1) < DEFINING)]
    return kept


def leading(table: pd.DataFrame, measure: Measure) -> pd.DataFrame:
    """Where each of many is held against the rest: what it has more of, and its stars either way."""
    return table if measure is STARS else table[table.value > table.rest]


def against_peers(peers: View, attractions: Sequence[str], named: bool) -> list[Finding]:
    """What some attractions have more of than the others in `peers`, and their stars either way."""
    whole = {
        measure: peers.memo(by_attraction, measure).rename(columns={"attraction": "side"})
        for measure in COMPARED
    }
    tables = {
        measure: leading(table[table.side.isin(attractions)], measure)
        for measure, table in worth_telling(whole, without_obvious=True).items()
    }

    def side(name: object) -> Side:
        return Side(partial(peers.at, [str(name)]), str(name), f"at {name}", str(name))

    return of_gaps(tables, side, "at the other attractions", "", 0.6 if named else 0.8)


def by_attraction(view: View, measure: Measure) -> pd.DataFrame:
    labels = measure.labels_of(view)
    if labels is None:
        return statistics.stars(view.rated).assign(label="", value=lambda table: table.stars)
    return statistics.against_rest(measure.items(view), labels).assign(value=lambda table: table.share)


def of_changes(changes: Iterable[Change], history: View, whose: str) -> Iterator[Finding]:
    """`whose` follows the subject, as in "by visitors from Peru"."""
    for change in changes:
        measure, amount = change.measure, change.measure.amount
        where = " ".join(filter(None, [whose, change.attraction and f"at {change.attraction}"]))
        subject = " ".join(filter(None, [measure.says(measure.subject, change.label), where]))
        verb = {"rising": "rose to", "falling": "fell to", "new": "appeared, reaching"}[change.kind]
        of_all = "" if measure is STARS else " of all" if measure is SENTIMENT else f" of {measure.noun}s"
        text = f"{subject} {verb} {amount(change.now)}{of_all} {change.period.phrase()}, "
        text += f"from {amount(change.before)} {change.baseline.phrase()}"
        if change.attraction:
            text += ", on the same platforms." if change.is_partial else "."
        else:
            text += ", at the same attractions."
        if change.since is not None:
            is_over = abs(change.since - change.before) < abs(change.since - change.now)
            text += f" Since then: {'back at ' * is_over}{amount(change.since)}."
        size = (abs(change.now - change.before) / measure.least_gap) ** 0.5
        worth = 2 * WORTH[measure] * size * 0.5 ** (change.months_ago / HALF_LIFE)
        side = Side(
            partial(_then, history, change),
            " · ".join(filter(None, [change.attraction, change.period.words()])),
            "",
        )
        evidence = partial(_evidence, measure, side, change.label, change.now < change.before)
        yield Finding(
            change.kind,
            change.attraction,
            text,
            _subject(measure, change.label),
            worth,
            change.p,
            evidence,
            _shows(measure, change.now > change.before),
        )


def of_costs(side: Side) -> Iterator[Finding]:
    view = side.view()
    table = view.memo(reviews.costs)
    for row in table[table.clear & (table.off_average >= LEAST_COST)].head(3).itertuples():
        claim = COMPLAINTS.says(COMPLAINTS.claim, row.label, row.share, side.phrase)
        text = f"{claim}, and these give {row.stars_lost:.1f} stars fewer than otherwise similar ones."
        evidence = partial(COMPLAINTS.evidence, view, row.label, side.label)
        worth = 3 * (row.off_average / LEAST_COST) ** 0.5
        yield Finding("cost", side.attraction, text, _subject(COMPLAINTS, row.label), worth, row.p, evidence)


def of_markets(side: Side) -> Iterator[Finding]:
    view = side.view()
    table = view.memo(reviews.markets)
    gap = table.like_for_like - table.rest
    for row in table.assign(gap=gap)[
        statistics.passes(table.p) & (gap.abs() >= STARS.least_gap)
    ].itertuples():
        who, same = country_in_a_sentence(row.origin), " at the same attractions" * (side.attraction is None)
        where = f"by visitors from {who} {side.phrase}".strip()
        claim = STARS.says(STARS.claim, "", row.like_for_like, where)
        text = f"{claim}, against {row.rest:.1f} by everyone else{same}."
        own = view.rated[view.rated.origin == row.origin].rating.sort_values(
            ascending=row.gap < 0, kind="stable"
        )
        evidence = partial(
            Evidence.of_reviews, f"Ratings · {country_name(row.origin)} · {side.label}", own.index
        )
        yield Finding(
            "market",
            side.attraction,
            text,
            who,
            2 * (abs(row.gap) / STARS.least_gap) ** 0.5,
            row.p,
            evidence,
            row.gap < 0,
        )


def of_image_gap(side: Side) -> Iterator[Finding]:
    view = side.view()
    table = view.memo(image_gap)
    for row in table[table.clear & (table.gap.abs() >= THEMES.least_gap)].itertuples():
        ours, theirs = f"{percent(row.share)} of our own photos", f"{percent(row.rest)} of visitors’ photos"
        more, less = (ours, theirs) if row.gap > 0 else (theirs, ours)
        text = f"{more} {side.phrase} show {row.label.lower()}, but {less}.".replace("  ", " ")
        evidence = partial(gap_evidence, view, row.label, row.gap > 0, side.label)
        worth = 1.8 * (abs(row.gap) / THEMES.least_gap) ** 0.5
        kind = "overshown" if row.gap > 0 else "undershown"
        yield Finding(kind, side.attraction, text, _subject(THEMES, row.label), worth, row.p, evidence)


def gap_evidence(view: View, theme: str, official: bool, place: str) -> Evidence:
    both = set(view.official.attraction.unique()) & set(view.described.attraction.unique())
    photos = view.official if official else view.described
    title = f"{theme} · {'our own' if official else 'visitors’'} photos · {place}"
    return Evidence(title, with_theme(view, photos[photos.attraction.isin(both)], theme))


def _shows(measure: Measure, is_more: bool) -> bool:
    """Low ratings have reasons to quote, and high ones seldom do."""
    return is_more != (measure is STARS)


def _subject(measure: Measure, label: str) -> str:
    return "overall" if measure in (STARS, SENTIMENT) else label


def _then(history: View, change: Change) -> View:
    return (history.at([change.attraction]) if change.attraction else history).during(change.period)


def _evidence(measure: Measure, side: Side, label: str, lowest: bool) -> Evidence:
    return measure.evidence(side.view(), label, side.label, lowest=lowest)
