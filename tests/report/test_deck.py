import html
import re
from dataclasses import replace

import pandas as pd
import pytest
from pptx.enum.chart import XL_CHART_TYPE

from tdi_core import InputError
from tdi_core.report import render
from tdi_core.results.evidence import Quote
from tdi_core.results.selection import Selection
from tdi_core.sections.section import VISITORS, Card, Chart, Section
from tdi_core.store.database import connect
from tests.report.reading import assert_tidy, charts, document_of, opened, parts, photos, words

PLACES = ["Gullwing Point", "Lantern Quarter", "Cloudbell Temple", "Saltmere Harbour", "Mirrorpine Lake"]


@pytest.fixture(scope="module")
def document(built_sample):
    return document_of(built_sample)


@pytest.fixture(scope="module")
def deck(built_sample):
    return opened(built_sample.document("pptx"))


def slide_of(deck, section):
    return [slide for slide in deck.slides if section.sentence in slide.shapes.title.text][-1]


def numbers(series, end):
    return [float(one.text) for one in series._element.xpath(f"c:errBars/c:{end}//c:v")]


def test_a_deck_is_wide_and_short_and_its_titles_are_findings(deck, document):
    assert deck.slide_width * 9 == deck.slide_height * 16
    assert 8 <= len(deck.slides) <= 12
    first, *rest = deck.slides
    assert first.shapes.title.text == "Our destination"
    assert len(photos(first)) == len(document.cover) > 0
    for figure in document.headline:
        assert f"{figure.text}\n{figure.label}\n{figure.change_text}".strip() in words(first)
    assert "Synthetic sample" in words(first)
    shown = [one.sentence for one in document.sections if not (one.is_detail or one.is_empty)]
    assert all(any(sentence in slide.shapes.title.text for sentence in shown) for slide in rest)
    assert_tidy(deck)


@pytest.mark.parametrize(
    "selections",
    [
        [Selection(attraction=PLACES[0])],
        [Selection(origin="GB", start=2024, end=2025)],
        [Selection(start="2024-01", end="2024-01")],
        [Selection(start=2023, end=2023), Selection(start=2024, end=2024)],
        [Selection(origin=code) for code in ("GB", "US", "AU", "DE", "KR", "JP")],
    ],
)
def test_every_slide_says_what_it_covers(built_sample, selections):
    document, deck = (
        document_of(built_sample, *selections),
        opened(built_sample.document("pptx", *selections)),
    )
    assert len(deck.slides) > 1
    for slide in deck.slides:
        assert document.subtitle in words(slide)
        assert document.covers in words(slide)
    assert_tidy(deck)


def test_charts_are_native_and_hold_the_sections_values(deck, document):
    kinds = set()
    for section in document.sections:
        if section.is_detail or not section.chart or section.chart.kind == "trend":
            continue
        slide, chart = slide_of(deck, section), section.chart
        expected = chart.marks.set_index(["category", "series"]).value
        kinds.add(chart.kind)
        if chart.kind == "grid":
            table = next(shape.table for shape in slide.shapes if shape.has_table)
            header, *rows = ([cell.text for cell in row.cells] for row in table.rows)
            found = {
                (row[0], name): text for row in rows for name, text in zip(header[1:], row[1:], strict=True)
            }
            assert len(found) > 20
            assert found == {key: f"{expected[key]:.0%}" for key in found}
            continue
        drawn = next(one for one in charts(slide) if [own.name for own in one.series] == list(chart.colours))
        found = {
            (category, series.name): abs(value)
            for series in drawn.series
            for category, value in zip(drawn.plots[0].categories, series.values, strict=True)
            if value is not None
        }
        assert found == pytest.approx(expected.to_dict())
        if chart.kind == "bars" and chart.marks.high.notna().all():
            above = list(chart.marks.high - chart.marks.value)
            assert numbers(drawn.series[0], "plus") == pytest.approx(above, abs=1e-5)
    assert kinds == {"bars", "stacked", "opposed", "grid"}


def test_a_trend_shows_volume_gaps_and_ranges(document):
    rows = [("2020", 4.5, 800, 4.4, 4.6, True), ("2021", None, 0, None, None, False)]
    rows += [("2022", 2.8, 52, 2.3, 3.2, True), ("2023", 5, 2, 1, 5, False)]
    marks = pd.DataFrame(rows, columns=["category", "value", "count", "low", "high", "enough"])
    chart = Chart("trend", marks.assign(series="Stars"), {"Stars": VISITORS}, "stars")
    section = Section("Trend", "Stars fell.", "", marks, chart)
    line, volume = charts(opened(render("pptx", replace(document, sections=[section]))).slides[1])
    assert (line.chart_type, volume.chart_type) == (
        XL_CHART_TYPE.LINE_MARKERS,
        XL_CHART_TYPE.COLUMN_CLUSTERED,
    )
    assert [series.values for series in line.series] == [(4.5, None, 2.8, None), (None, None, None, 5)]
    assert numbers(line.series[0], "minus") == [0.1, 0, 0.5, 0]
    assert volume.series[0].values == (800, 0, 52, 2)
    assert (line.value_axis.minimum_scale, line.value_axis.maximum_scale) == (2, 5)


def test_every_pin_goes_in_with_its_credit_or_byline(sample):
    with connect(sample.path) as db, db.conn:
        db.execute("UPDATE photos SET credit = 'Archive ' || id || '.', licence = 'CC BY 4.0'")
    cards = [card for section in document_of(sample).sections for card in section.cards]
    pictures = list({one.pin: one for card in cards for one in card.pictures}.values())[-13:]
    quotes = list({one.pin: one for card in cards for one in card.quotes}.values())[:9]
    deck = opened(sample.document("pptx", pins=[one.pin for one in pictures + quotes]))
    slides = list(deck.slides)
    of_photos, of_quotes = slides[-6:-3], slides[-3:]
    alt_texts = [shape.element.xpath(".//p:cNvPr/@descr")[0] for shape in photos(*of_photos)]
    assert alt_texts == [f"{one.attraction}: {one.shows}" for one in pictures]
    assert all(one.credit in words(*of_photos) for one in pictures)
    assert all(f"“{one.text}”\n{one.byline}" in words(*of_quotes) for one in quotes)
    assert all(words(slide).count("CC BY 4.0") == len(photos(slide)) for slide in slides)
    assert_tidy(deck)


def test_long_names_fit(sample):
    names = [f"{'Museum of the Western Mountain Range ' * 2}No. {number}" for number in range(3)]
    names += ["국립 고궁 박물관 " * 7 + "본관", "W" * 80]
    for old, new in zip(PLACES, names, strict=True):
        sample.rename(old, new)
    for selections in ([], [Selection(attraction=names[3])], [Selection(attraction=one) for one in names]):
        deck = opened(sample.document("pptx", *selections))
        assert_tidy(deck)
        for chart in charts(*deck.slides):
            assert len({series.name for series in chart.series}) == len(chart.series)


def test_a_quote_is_cut_before_its_finding_or_byline(document):
    quote = Quote("경복궁은 정말 아름답습니다 " * 18, "Palace", "2024-05-01", 5, "KR", "")
    cards = [
        Card("Praise", f"Finding {number} " + "is long. " * 12, quotes=[quote] * 2) for number in range(6)
    ]
    section = Section("Findings", "Six.", "", pd.DataFrame(), cards=cards)
    deck = opened(render("pptx", replace(document, sections=[section])))
    text = words(deck.slides[1])
    assert all(card.text in text for card in cards)
    assert text.count("…”\nPalace · May 2024 · 5 stars · South Korea") == text.count("“") >= 6
    assert_tidy(deck)


def test_what_cannot_be_said_is_on_the_title_slide(document):
    sections = [Section("Themes", "Too few to say.", "", pd.DataFrame())]
    (slide,) = opened(render("pptx", replace(document, cover=[], headline=[], sections=sections))).slides
    assert "Themes: Too few to say." in words(slide)


@pytest.mark.parametrize(
    "name", ["=1+1", "{=1+1}", "https://example.com", "<r>&{0}%s</r>", "a\x00b\x0b\ufffec"]
)
def test_names_stay_text(document, name):
    marks = pd.DataFrame(
        {"category": [name], "series": name, "value": 0.5, "count": 1, "low": 0.4, "high": 0.6}
    )
    table, quote = pd.DataFrame({name: [name]}), Quote(name, name, None, None, None, "")
    sections = [
        Section(name, name, name, table, Chart("bars", marks, {name: VISITORS})),
        Section(name, "Cards.", "", table, cards=[Card(name, name, quotes=[quote])]),
    ]
    hostile = replace(document, title=name, covers=name, sections=sections)
    deck = opened(render("pptx", hostile))
    (chart,) = charts(*deck.slides)
    shown = name if name.isprintable() else "a b c"
    assert deck.slides[0].shapes.title.text == chart.series[0].name == chart.plots[0].categories[0] == shown
    for workbook in (chart.part.chart_workbook.xlsx_part.blob, render("xlsx", hostile)):
        content = b"".join(part for path, part in parts(workbook).items() if path.startswith("xl/"))
        assert html.escape(shown).encode() in content
        assert not re.search(b"<f[ >]|<hyperlink|<r>", content)
    assert html.escape(shown) in render("html", hostile).decode()


@pytest.mark.parametrize(
    ("kind", "template", "message"), [("pdf", None, "html, pptx or xlsx"), ("xlsx", b"", "Only a PowerPoint")]
)
def test_a_wrong_kind_is_refused(built_sample, kind, template, message):
    with pytest.raises(InputError, match=message):
        built_sample.document(kind, template=template)
