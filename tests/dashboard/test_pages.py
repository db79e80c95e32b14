import json

import altair as alt
import pytest
import streamlit as st
from streamlit.runtime.pages_manager import PagesManager
from streamlit.testing.v1 import AppTest

from pages.widgets import loading
from pages.widgets.frame import PAGES
from tdi_core import Workspace, bundle
from tdi_core.dashboard import launch
from tdi_core.dashboard.gate import Role
from tdi_core.wording import counted


@pytest.fixture
def visit(monkeypatch):
    """AppTest knows no st.App, so this runs its function as the server would for the owner."""
    monkeypatch.setattr(st, "App", lambda main, **server: main())
    monkeypatch.setattr(PagesManager, "is_pages_directory_enabled", False)
    monkeypatch.setattr(loading, "role", lambda: Role.owner)

    def run(path, name, **parameters):
        monkeypatch.setattr(launch, "CURRENT", launch.Launch(path))
        app = AppTest.from_file(bundle.APP, default_timeout=90)
        app.query_params.update(parameters)
        app.switch_page(f"pages/{name}.py").run()
        assert not app.exception, (name, app.exception)
        for chart in app.get("vega_lite_chart"):
            alt.Root.validate(json.loads(chart.proto.spec))
        return app

    yield run
    st.cache_resource.clear()


def said(app):
    return " ".join(element.value for element in [*app.title, *app.info, *app.caption, *app.error]).replace(
        "\\", ""
    )


@pytest.mark.parametrize(
    "shape", ["three photos", "only reviews", "only stars", "only official", "not built", "half built"]
)
def test_every_page_copes_with_little_data(shape, visit, make, scenes, tmp_path):
    (tmp_path / "only reviews.csv").write_text("text\nThe view is lovely but the tickets are dear.\n")
    (tmp_path / "only stars.csv").write_text("attraction,text,rating\nFort,,5\nPier,,2\n")
    photos = scenes("Gullwing Point")
    workspace = make({}, build=False)
    if shape.startswith(("only r", "only s")):
        workspace.import_files(tmp_path / f"{shape}.csv")
    else:
        workspace.import_files(*photos[:3], source="official" if shape == "only official" else "visitor")
    if shape != "not built":
        workspace.build("categories" if shape == "half built" else None)
    for name in PAGES:
        app = visit(workspace.path, name)
        assert app.title
        assert not app.error
    assert ("Not analysed yet" in said(visit(workspace.path, "overview"))) == shape.endswith("built")


def test_pages_follow_changes_to_the_workspace(visit, sample, tmp_path):
    def seen(name):
        app = visit(sample.path, name, attraction="Gullwing Point", daylight="Day")
        assert app.get("vega_lite_chart")
        return said(app) + " ".join(heading.value for heading in app.subheader)

    for name in ("overview", "attraction", "compare", "topics", "reviews"):
        assert "Not analysed yet" not in seen(name)
    largest = sample.export("categories").query("attraction == 'Gullwing Point'").category.iloc[0]
    with sample.curate("Gullwing Point") as curator:
        curator.rename(largest, "Our favourite")
    assert "Our favourite" in seen("attraction")
    assert len(visit(sample.path, "data").dataframe[1].value) == 5
    (tmp_path / "Fort.csv").write_text("text,rating\nA fine fort.,5\n,4\n")
    sample.import_files(tmp_path / "Fort.csv")
    assert "Not analysed yet: 1 review." in seen("overview")
    assert len(visit(sample.path, "data").dataframe[1].value) == 6


def test_a_filter_that_leaves_nothing_says_so(visit, built_sample):
    for name in ("overview", "attraction", "compare", "topics", "reviews"):
        app = visit(built_sample.path, name, origin="Japan", language="German", daylight="Night")
        assert "The photos have no language, so none are counted." in said(app)
        assert name in ("compare", "topics") or "None match" in said(app)


def test_a_link_that_cannot_be_followed_says_why(visit, built_sample):
    [warning] = visit(built_sample.path, "attraction", attraction="Atlantis").warning
    assert 'no attraction called "Atlantis"' in warning.value.replace("\\", "")


@pytest.mark.parametrize("by", ["origin", "language", "trip_type", "season", "periods"])
def test_any_kind_of_side_can_be_compared(visit, built_sample, by):
    app = visit(built_sample.path, "compare", by=by)
    assert len(app.subheader) == 2
    assert app.get("vega_lite_chart")


def test_an_empty_workspace_says_how_to_begin(visit, tmp_path):
    assert "Welcome to TDI" in said(visit(tmp_path / "absent.db", "compare"))
    assert not (tmp_path / "absent.db").exists()
    Workspace(tmp_path / "empty.db").configure()
    assert "Welcome to TDI" in said(visit(tmp_path / "empty.db", "classify"))


def test_a_shared_dashboard_names_no_server_path(visit, tmp_path, monkeypatch):
    (tmp_path / "secret.db").write_text("not a workspace, but long enough to be taken for one")
    assert "secret.db is not a TDI workspace" in said(visit(tmp_path / "secret.db", "overview"))
    monkeypatch.setattr(loading, "role", lambda: Role.viewer)
    assert "is not a TDI workspace" in said(app := visit(tmp_path / "secret.db", "overview"))
    assert "secret" not in said(app)


@pytest.mark.parametrize(
    ("words", "count"), [("ÜBER", 1), ("istanbul", 1), ("50%", 1), ("5_%", 0), ("입장료", 1), ("QUEUE", 2)]
)
def test_review_search_takes_words_literally_and_in_any_case(visit, sample, tmp_path, words, count):
    rows = "Fort,Queue,überfüllt\nFort,,İstanbul 50% queue. 입장료가 비싸요\nFort,,500 steps"
    (tmp_path / "more.csv").write_text(f"attraction,title,text\n{rows}\n", "utf-8")
    sample.import_files(tmp_path / "more.csv")
    sample.merge("Fort", "Gullwing Point")
    known = sample.export("reviews").query("attraction == 'Gullwing Point'").dropna(subset="sentiment")
    count += (known.title.fillna("") + known.text).str.contains(words, case=False, regex=False).sum()
    app = visit(sample.path, "reviews", place="Gullwing Point")
    app.text_input[0].set_value(words).run()
    assert counted(count, "review") in [caption.value for caption in app.caption]
    assert sum(":primary-background" in text.value for text in app.markdown) == min(count, 6)
