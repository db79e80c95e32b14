from markupsafe import escape

from tdi_core.results.selection import Selection
from tests.report.reading import document_of


def test_the_page_has_every_section_of_the_selection(built_sample):
    selection = Selection(start=2024, end=2025)
    document, page = document_of(built_sample, selection), built_sample.document("html", selection).decode()
    quotes = [quote for section in document.sections for card in section.cards for quote in card.quotes]
    assert quotes
    texts = [document.subtitle, document.covers, *(figure.change_of for figure in document.headline)]
    texts += [text for section in document.sections for text in (section.title, section.sentence)]
    texts += [text for quote in quotes for text in (quote.text, quote.byline)]
    assert [text for text in texts if escape(text) not in page] == []
    assert page.count("data:image/svg+xml") == sum(bool(section.chart) for section in document.sections)
    assert "default-src 'none'" in page
