import csv
import io
import re

import pptx
from playwright.sync_api import expect

from tdi_core import Selection
from tests.dashboard.steps import choose, close_dialog, go, press, settle


def narrow(page, button, box, option):
    press(page, button)
    choose(page, box, option)
    for _ in ("the list", "the filters"):
        page.mouse.click(5, 600)
    expect(page.get_by_test_id("stPopoverBody")).to_have_count(0)


def reviews(page):
    return page.get_by_test_id("stMetricValue").first


def test_a_link_a_reload_back_and_other_pages_keep_the_selection(new_page, server, built_sample):
    def count(**selection):
        return str(len(built_sample.results(Selection(**selection)).reviews))

    address, page = server(built_sample.path), new_page()
    page.goto(address + "/?origin=Germany")
    expect(reviews(page)).to_have_text(count(origin="DE"))
    settle(page)
    narrow(page, "All time", "Period", "2024")
    expect(reviews(page)).to_have_text(count(origin="DE", start=2024, end=2024))
    page.locator("a[href*='attraction=Saltmere']").click()
    expect(page.get_by_role("heading", name="Saltmere Harbour", level=1)).to_be_visible()
    query = page.url.partition("?")[2]
    page.reload()
    for name, heading in (("Curate", "Saltmere Harbour"), ("Classify", None), ("Reviews", None)):
        go(page, name, heading)
        assert page.url.partition("?")[2] == query
    there = count(attraction="Saltmere Harbour", origin="DE", start=2024, end=2024)
    expect(reviews(page)).to_have_text(there)
    elsewhere = new_page()
    elsewhere.goto(page.url)
    expect(reviews(elsewhere)).to_have_text(there)

    press(page, "Clear filters")
    expect(reviews(page)).to_have_text(count(attraction="Saltmere Harbour"))
    page.go_back()
    expect(reviews(page)).to_have_text(there)
    for _ in ("Classify", "Curate", "Attraction", "Overview"):
        page.go_back()
        settle(page)
    expect(page.get_by_role("heading", name="Your destination")).to_be_visible()
    expect(reviews(page)).to_have_text(count(origin="DE", start=2024, end=2024))
    page.go_back()
    expect(reviews(page)).to_have_text(count(origin="DE"))


def test_a_filter_never_changes_what_is_compared_and_the_deck_is_of_the_page(
    page, server, built_sample, tmp_path
):
    page.goto(server(built_sample.path) + "/compare")
    sides = page.get_by_test_id("stMultiSelect").first
    expect(page.get_by_role("heading", name="The real gaps")).to_be_visible()
    settle(page)
    before = sides.inner_text()
    narrow(page, "Visitors", "Country", "Japan")
    assert sides.inner_text() == before
    page.get_by_role("radio", name="Countries").click()
    expect(sides).to_contain_text(re.compile("Japan.*Everyone else", re.S))
    settle(page)
    press(page, re.compile("Download$"))
    with page.expect_download() as download:
        press(page, "PowerPoint")
    assert download.value.suggested_filename.startswith("Japan against everyone else")
    assert (
        pptx.Presentation(download.value.path()).slides[0].shapes.title.text == "Japan against everyone else"
    )


def test_evidence_is_titled_sorted_downloaded_and_pinned(page, server, built_sample):
    page.goto(server(built_sample.path) + "/reviews?attraction=Lantern+Quarter")
    press(page, re.compile("^Crowds and queues"))
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("Complaints about crowds and queues · Lantern Quarter")
    with page.expect_download() as download:
        dialog.get_by_role("button", name="Download for Excel").click()
    rows = list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
    assert list(rows[0]) == ["Attraction", "Date", "Stars", "Country", "Sentence", "Review"]
    dialog.get_by_role("radio", name="Most stars").click()
    settle(page)
    best = max(rows, key=lambda row: float(row["Stars"]))
    expect(dialog.get_by_text(re.compile(r"\d stars?")).first).to_contain_text(f"{best['Stars']} star")
    dialog.get_by_text("Pin to the report").first.click()
    expect(page).to_have_url(re.compile("pin=r"))
    close_dialog(page)
    go(page, "Overview", "Your destination")
    press(page, re.compile("Download$"))
    with page.expect_download() as download:
        press(page, "Web page")
    assert best["Sentence"] in download.value.path().read_text("utf-8").partition("Pinned quotes")[2]


def test_nothing_is_wider_than_a_phone(page, server, sample):
    sample.rename(
        "Lantern Quarter", "The Very Long Name of the Old Lantern Quarter and Its Night Market by the River"
    )
    address = server(sample.path)
    page.set_viewport_size({"width": 390, "height": 800})
    for path in ("", "compare", "topics", "reviews"):
        page.goto(f"{address}/{path}")
        expect(page.get_by_test_id("stVegaLiteChart").last.locator("svg, canvas").first).to_be_attached()
        settle(page)
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390


def test_any_range_of_days_can_be_typed(new_page, server, built_sample):
    page = new_page()
    page.goto(server(built_sample.path))
    expect(reviews(page)).to_be_visible()
    settle(page)
    press(page, "All time")
    for end, digits in (("start", "20230310"), ("end", "20240220")):
        page.get_by_role("spinbutton", name=f"year, Or any range {end} date").press_sequentially(digits)
    page.mouse.click(5, 600)
    chosen = built_sample.results(Selection(start="2023-03-10", end="2024-02-20"))
    expect(reviews(page)).to_have_text(str(len(chosen.reviews)))
    assert page.url.endswith("?from=2023-03-10&to=2024-02-20")
