"""Which sections make the report of a selection or a comparison, and in what order."""

from collections.abc import Iterable, Sequence

from tdi_core.errors import WorkspaceError
from tdi_core.results.comparison import Comparison
from tdi_core.results.results import Results
from tdi_core.sections import of_comparisons, of_photos, of_reviews, overall
from tdi_core.sections.section import Document, Section

SYNTHETIC = "Synthetic sample: drawn scenes and invented reviews."
ATTRACTIONS = 12  # in a chart or as cards; the tables have all


def of(subject: Results | Comparison, pins: Sequence[str] = ()) -> Document:
    return _of_comparison(subject, pins) if isinstance(subject, Comparison) else _of_results(subject, pins)


def _of_results(results: Results, pins: Sequence[str]) -> Document:
    view, library = results.view, results.library
    if not (len(view.photos) or len(view.official) or len(view.read) or len(view.rated)):
        is_waiting = any(library.waiting().values())
        raise WorkspaceError(
            "There is nothing to report yet: run `tdi build` first."
            if is_waiting
            else "No photos or reviews match this selection."
        )
    shown = view.summary.index[:ATTRACTIONS]
    pictured = view.summary.photos.nlargest(ATTRACTIONS).index
    grid = of_photos.by_attraction(results, "themes", pictured)
    sections = [
        overall.stands_out(results),
        of_reviews.trend(results),
        of_reviews.aspects(results),
        of_reviews.costs(results),
        of_reviews.quotes(results, "complaints"),
        of_reviews.quotes(results, "praise"),
        of_reviews.by_attraction(results, slice(ATTRACTIONS)),
        of_reviews.markets(results),
        of_photos.categories(results) if results.attraction else overall.attractions(results, shown),
        grid or of_photos.themes(results),
        of_photos.image_gap(results),
        *overall.pinned(library, pins),
        of_photos.topics(results),
        of_photos.by_attraction(results, "topics", pictured),
        of_photos.theme_pairs(results),
        of_photos.photographed_and_praised(results),
        of_reviews.stars_beside_words(results),
        of_reviews.feeling_words(results, "positive"),
        of_reviews.feeling_words(results, "negative"),
    ]
    notes = [note for note in (SYNTHETIC * bool(results.synthetic), results.left_out) if note]
    filters, cover = " · ".join(results.selection.filter_names()), library.pictures(results.cover(5))
    return Document(
        results.title,
        filters,
        results.covers,
        notes,
        results.headline,
        cover,
        _present(sections),
        library.jpegs,
    )


def _of_comparison(comparison: Comparison, pins: Sequence[str]) -> Document:
    sides, library = comparison.sides, comparison.sides[0].library
    sections = [
        of_comparisons.gaps(comparison),
        of_comparisons.sides(comparison),
        *(of_comparisons.measured(comparison, name) for name in of_comparisons.TITLES),
        *overall.pinned(library, pins),
    ]
    names = [[side.title, *side.selection.filter_names()] for side in sides]
    common = " · ".join(name for name in names[0] if all(name in own for own in names))
    notes = [SYNTHETIC] * any(side.synthetic for side in sides) + [comparison.left_out] * bool(
        comparison.left_out
    )
    cover = list(
        dict.fromkeys(one for side in sides for one in library.pictures(side.cover(max(5 // len(sides), 1))))
    )
    return Document(
        comparison.title, common, comparison.covers, notes, [], cover[:5], _present(sections), library.jpegs
    )


def _present(sections: Iterable[Section | None]) -> list[Section]:
    return [section for section in sections if section]
