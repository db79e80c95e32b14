import re
import zipfile

import psutil
from playwright.sync_api import expect

from tdi_core import Workspace, bundle
from tests.dashboard.steps import choose, close_dialog, go, press, settle

MARKUP = "**b** <i>x</i> [a](http://localhost/a) :red[r] :smile: $x$ www.example.org"


def loaded(process, library):
    return any(library in mapping.path for mapping in psutil.Process(process.pid).memory_maps())


def test_every_page_from_a_direct_link_on_a_cold_server(page, server, sample, scenes):
    before = sample.path.read_bytes()
    page.goto(server(sample.path, plain=True) + "/attraction?attraction=Lantern+Quarter")
    expect(page.get_by_role("heading", name="Lantern Quarter", level=1)).to_be_visible()
    expect(page.get_by_text("Synthetic sample")).to_be_visible()
    page.get_by_role("combobox", name="Attraction").fill("Cloudbell")
    page.get_by_role("option", name="Cloudbell Temple").click()
    settle(page)
    page.get_by_text("Map of the photos").click()
    expect(page.get_by_text("like beside like")).to_be_visible()
    settle(page)
    page.get_by_text("How this was computed").click()
    page.get_by_text("Show the checks").click()
    expect(page.get_by_text("not against human labels")).to_be_visible()
    press(page, "See the photos")
    link = page.get_by_role("dialog").get_by_role("link").first.get_attribute("href")
    close_dialog(page)

    go(page, "Overview", "Your destination")
    page.locator('path[aria-label*="Food and drink"][aria-label*="Lantern"]').click(force=True)
    expect(page.get_by_role("dialog")).to_contain_text("Food and drink · Lantern Quarter")
    close_dialog(page)
    for name in ("Compare", "Topics", "Reviews", "Data", "Search"):
        go(page, name)
    go(page, "Curate", "Cloudbell Temple")
    assert not loaded(server.process, "libtorch")
    assert not loaded(server.process, "onnxruntime")

    go(page, "Classify")
    page.locator("input[type=file]").set_input_files(
        [scenes("Mirrorpine Lake")[0], bundle.SAMPLE / "reviews.csv"]
    )
    expect(page.get_by_role("heading", name="Mirrorpine Lake")).to_be_visible()
    expect(page.get_by_text("It is not a JPEG")).to_be_visible()
    page.get_by_text("How reliable this is").click()
    page.get_by_text("Show the confusion matrix").click()
    expect(page.get_by_text("Rows are the true attraction")).to_be_visible()

    page.goto(page.url.partition("/classify")[0] + link)
    expect(page.get_by_role("heading", name="More like this")).to_be_visible()
    page.get_by_text("Select for download").click()
    with page.expect_download() as download:
        press(page, "Download 1 photo")
    assert "credits.csv" in zipfile.ZipFile(download.value.path()).namelist()
    assert sample.path.read_bytes() == before


def test_from_an_empty_workspace_to_a_report(page, server, scenes, tmp_path):
    with zipfile.ZipFile(tmp_path / "photos.zip", "w") as archive:
        for name in ("Gullwing Point", "Lantern Quarter"):
            for file in scenes(name)[:16]:
                archive.write(file, f"{name}/{file.name}")
    (tmp_path / "Gullwing Point.csv").write_text(f"text,rating\nThe view was stunning. {MARKUP},5\n", "utf-8")
    page.goto(server(tmp_path / "new.db"))
    page.get_by_role("link", name="Add photos and reviews").click()
    page.locator("input[type=file]").set_input_files(
        [tmp_path / "photos.zip", tmp_path / "Gullwing Point.csv"]
    )
    expect(page.get_by_text("Photos: 32 new, 0 duplicate. Reviews: 1 new")).to_be_visible()
    settle(page)
    press(page, "Import and analyse")
    expect(page.get_by_text("Photos: 32 imported, 0 duplicate. Reviews: 1 imported")).to_be_visible()
    expect(page.get_by_text("The analysis is done")).to_be_visible(timeout=400_000)

    choose(page, "Attraction to change", "Gullwing Point")
    press(page, "Rename")
    page.get_by_label("New name").fill(MARKUP)
    press(page, "Save name")
    go(page, "Compare")
    heading = page.get_by_role("heading", level=3).filter(has_text="example")
    assert heading.inner_text().replace("\u2060", "").strip() == MARKUP
    assert heading.locator("a, strong, i, .katex").count() == 0
    go(page, "Reviews")
    expect(page.get_by_text(f"The view was stunning. {MARKUP}")).to_be_visible()

    go(page, "Curate", re.compile("example"))
    page.get_by_test_id("stCheckbox").first.click()
    press(page, "Move 1 photo")
    page.get_by_role("combobox", name="To a category").fill("Our pick")
    page.keyboard.press("Enter")
    press(page, "Move them")
    expect(page.get_by_text("Our pick · 1")).to_be_visible()
    press(page, "Undo")
    expect(page.get_by_text("Our pick")).to_have_count(0)

    go(page, "Overview", "Your destination")
    press(page, re.compile("Download$"))
    with page.expect_download() as download:
        press(page, "Web page")
    download.value.save_as(tmp_path / "report.html")
    page.keyboard.press("Escape")
    go(page, "Data")
    choose(page, "Attraction to change", MARKUP)
    press(page, "Remove")
    expect(page.get_by_role("dialog")).to_contain_text("deletes 16 photos, 1 review")
    assert len(Workspace(tmp_path / "new.db").status().attractions) == 2
    press(page, "Remove for good")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_text("The analysis is done")).to_be_visible()
    assert Workspace(tmp_path / "new.db").status().attractions.attraction.tolist() == ["Lantern Quarter"]
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.get_by_role("heading", name=MARKUP)).to_be_visible()


def test_a_box_opened_during_a_run_stays_open(page, server, built_sample):
    page.goto(server(built_sample.path) + "/attraction")
    page.get_by_text("Map of the photos").click()
    page.get_by_text("How this was computed").dispatch_event("click")
    expect(page.get_by_text("like beside like")).to_be_visible()
    settle(page)
    expect(page.get_by_text("Show the checks")).to_be_visible()
