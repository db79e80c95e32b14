import shutil
import zipfile

from playwright.sync_api import expect

from tdi_core import Workspace
from tests.dashboard.steps import choose, go, press, settle


def test_look_first_correct_import_in_the_background_and_undo(new_page, server, sample, scenes, tmp_path):
    with zipfile.ZipFile(tmp_path / "June.zip", "w") as archive:
        archive.writestr("Fort/a.jpg", scenes("Gullwing Point")[0].read_bytes() + b"new")
        archive.writestr("export.csv", "text,tip,rating\nThe walls are high,Bring water and a hat,5\n")
    (tmp_path / "leaflet.pdf").write_bytes(b"%PDF")
    before, address, page = sample.status().counts, server(sample.path), new_page()
    page.goto(address + "/data")
    page.locator("input[type=file]").set_input_files([tmp_path / "June.zip", tmp_path / "leaflet.pdf"])
    expect(page.get_by_text("Say which attraction is meant")).to_be_visible()
    expect(page.get_by_text("The walls are high")).to_be_visible()
    assert "--" not in page.get_by_test_id("stMain").inner_text()
    settle(page)
    choose(page, "Attraction", "Lantern Quarter")
    expect(page.get_by_text("Known attraction")).to_be_visible()
    choose(page, "Text", "tip")
    page.keyboard.press("Escape")
    expect(page.get_by_text("Bring water and a hat")).to_be_visible()
    assert sample.status().counts == before
    press(page, "Import and analyse")
    page.close()

    page = new_page()
    page.goto(address)
    expect(page.get_by_role("heading", name="Fort")).to_be_visible(timeout=400_000)
    expect(page.get_by_role("progressbar")).to_have_count(0, timeout=400_000)
    added = sample.export("reviews").iloc[-1]
    assert (added.attraction, "Bring water" in added.text, added.sentiment) == (
        "Lantern Quarter",
        True,
        "positive",
    )
    assert sample.export("imports").path.iloc[-1] == "June.zip"

    go(page, "Data")
    choose(page, "Import to undo", "June.zip")
    press(page, "Undo this import")
    expect(page.get_by_role("dialog")).to_contain_text("deletes 1 photo, 1 review and the attraction “Fort”")
    press(page, "Undo it")
    expect(page.get_by_text("deleted 1 photo")).to_be_visible()
    expect(page.get_by_text("The analysis is done")).to_be_visible(timeout=400_000)
    assert sample.status().counts == before


def test_a_merge_is_of_the_pair_on_screen_whatever_another_tab_does(page, server, sample):
    page.goto(server(sample.path) + "/data")
    choose(page, "Attraction to change", "Mirrorpine Lake")
    press(page, "Merge")
    choose(page, "Merge into", "Saltmere Harbour")
    sample.rename("Gullwing Point", "A point")
    press(page, "Merge them")
    expect(page.get_by_text("Mirrorpine Lake is merged into Saltmere Harbour.")).to_be_visible()
    expect(page.get_by_text("The analysis is done")).to_be_visible(timeout=400_000)
    press(page, "Undo the merge")
    expect(page.get_by_text("is merged into")).to_have_count(0)
    expect(page.get_by_text("The analysis is done")).to_be_visible(timeout=400_000)
    assert len(sample.status().counts) == 5


def test_each_tab_keeps_to_the_sample_or_to_the_users_own(
    new_page, server, built_sample, tmp_path, monkeypatch
):
    monkeypatch.setenv("TDI_CACHE", str(tmp_path))
    shutil.copy(built_sample.path, tmp_path / "sample.db")
    (tmp_path / "Fort.csv").write_text("text,rating\n,5\n")
    Workspace(tmp_path / "own.db").import_files(tmp_path / "Fort.csv")
    address, first, second = server(tmp_path / "own.db", command="demo"), new_page(), new_page()
    first.goto(address + "/data")
    press(first, "See the sample")
    expect(first.locator("input[type=file]")).to_have_count(0)
    go(first, "Overview", "Your destination")
    first.reload()
    expect(first.get_by_text("Synthetic sample")).to_be_visible()
    second.goto(address)
    expect(second.get_by_role("heading", name="Fort")).to_be_visible()
    go(first, "Data")
    press(first, "Open my own workspace")
    expect(first.locator("input[type=file]")).to_have_count(1)
