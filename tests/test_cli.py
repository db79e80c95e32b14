import csv
import io
import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from tdi_core import Workspace, bundle
from tdi_core.cli import app

DOCS = Path(__file__).parents[1] / "docs"


def rows(done):
    return list(csv.DictReader(io.StringIO(done.stdout)))


def test_the_sample_is_exported_whole(built_sample, tdi):
    photos = rows(tdi("export", "photos", "-w", built_sample.path))
    assert list(photos[0])[:8] == [
        "file",
        "attraction",
        "category",
        "themes",
        "topic",
        "daylight",
        "width",
        "height",
    ]
    assert len(photos) == 300
    assert all(
        photo["themes"] and photo["topic"] and photo["daylight"] in ("day", "night") for photo in photos
    )
    assert sum(bool(photo["category"]) for photo in photos) >= 270
    reviews = rows(tdi("-w", built_sample.path, "export", "reviews"))
    assert list(reviews[0])[:6] == ["attraction", "text", "rating", "date", "origin", "sentiment"]
    assert [reviews[0][key] for key in ("rating", "date", "origin")] == ["4", "2023-01-09", "GB"]
    assert {review["sentiment"] for review in reviews} == {"negative", "neutral", "positive"}


def test_status_counts_without_loading_pandas(built_sample, tdi):
    done = tdi("status", "-w", built_sample.path, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert re.search(r"^Gullwing Point +\d+ +\d+ +\d+ +ours$", done.stdout, re.MULTILINE)
    assert "sqlite_utils" in done.stderr
    assert "pandas.core" not in done.stderr


def test_shares_count_only_visitors_and_add_up(built_sample):
    categories = built_sample.export("categories")
    assert categories["count"].sum() == built_sample.export("topics")["count"].sum() == 250
    assert categories.groupby("attraction").share.sum().tolist() == pytest.approx([1] * 5)
    assert not categories.duplicated(["attraction", "category"]).any()
    assert "Lighthouse" in categories.query("attraction == 'Gullwing Point'").category.iloc[0]


def test_classify_answers_each_photo_and_names_the_unreadable(built_sample, tdi, scenes, tmp_path):
    photo, broken = scenes("Mirrorpine Lake")[0], tmp_path / "broken.jpg"
    broken.write_bytes(b"not a photo")
    done = tdi("classify", broken, photo, "--json", "-w", built_sample.path, fails=True)
    answer = json.loads(done.stdout)
    assert list(answer) == ["file", "attraction", "category", "best_guess", "confidence", "daylight"]
    assert (answer["file"], answer["attraction"]) == (str(photo), "Mirrorpine Lake")
    assert "broken.jpg: It is not a JPEG" in done.stderr


def test_search_gives_a_line_for_each_query(built_sample, tdi, scenes):
    photo = scenes("Lantern Quarter")[0]
    done = tdi("search", "Leuchtturm", "--photo", photo, "--top", 3, "--json", "-w", built_sample.path)
    words, example = map(json.loads, done.stdout.splitlines())
    assert [hit["attraction"] for hit in words["results"]] == ["Gullwing Point"] * 3
    assert example["results"][0]["file"] == f"Lantern Quarter/{photo.name}"


def test_an_unreadable_file_is_listed_until_it_is_mended(tdi, scenes, tmp_path, monkeypatch):
    monkeypatch.setenv("TDI_WORKSPACE", str(tmp_path / "tdi.db"))
    folder, (good, other) = tmp_path / "photos" / "Pier", scenes("Gullwing Point")[:2]
    folder.mkdir(parents=True)
    (folder / "good.jpg").write_bytes(good.read_bytes())
    (folder / "cut.jpg").write_bytes(other.read_bytes()[:900])
    assert "Photos: 1 imported, 0 duplicate. Skipped: 1." in tdi("import", folder.parent).stderr
    assert "Skipped Pier/cut.jpg: The photo is damaged" in tdi("status").stdout
    (folder / "cut.jpg").write_bytes(other.read_bytes())
    assert (
        Workspace().import_files(folder.parent).describe() == "Photos: 1 imported, 1 duplicate. Skipped: 0."
    )
    assert Workspace().status().skipped == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["build"], "There is no workspace at tdi.db yet"),
        (["import", "absent"], "There is no file or folder at absent."),
        (["import", ".", "--column", "text"], "FIELD=HEADER"),
        (["settings", "colour", "red"], 'There is no setting called "colour"'),
        (["report", "tdi.db"], "ends in .html"),
    ],
)
def test_a_mistake_is_one_sentence_and_changes_nothing(tdi, tmp_path, arguments, message):
    done = tdi(*arguments, cwd=tmp_path, fails=True)
    assert message in done.stderr
    assert len(done.stderr.splitlines()) == 1
    assert not list(tmp_path.iterdir())


def test_remove_asks_first(sample, tdi):
    tdi("remove", "gullwing point", "-w", sample.path, input="n\n", fails=True)
    assert len(sample.status().attractions) == 5
    tdi("remove", "gullwing point", "-w", sample.path, input="y\n")
    assert len(sample.status().attractions) == 4


def test_the_sample_stays_out_of_a_users_workspace(tdi, tmp_path):
    (tmp_path / "Fort.csv").write_text("text,rating\nLovely walls and views,5\n")
    Workspace(tmp_path / "own.db").import_files(tmp_path / "Fort.csv")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = tdi("demo", "-w", tmp_path / "own.db", "--port", taken.getsockname()[1], fails=True)
    assert "Opening your workspace" in done.stderr
    assert not Workspace(tmp_path / "own.db").status().synthetic


def test_help_loads_no_heavy_library():
    code = "import sys, tdi_core.cli; print({'pandas', 'numpy', 'torch', 'streamlit'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_every_command_and_method_is_documented():
    commands, api = (DOCS / "commands.md").read_text("utf-8"), (DOCS / "python.md").read_text("utf-8")
    assert [name for name in typer.main.get_command(app).commands if f"`tdi {name}" not in commands] == []
    assert [name for name in vars(Workspace) if name[0] != "_" and f"{name}(" not in api] == []


def test_the_documented_program_runs(sample, monkeypatch, tmp_path, capsys):
    program = "".join(re.findall(r"```python\n(.*?)```", (DOCS / "python.md").read_text("utf-8"), re.S))
    sample.path.rename(tmp_path / "tdi.db")
    (tmp_path / "data").symlink_to(bundle.SAMPLE.parent)
    monkeypatch.chdir(tmp_path)
    exec(program)
    assert "Gullwing Point" in capsys.readouterr().out


def test_a_trained_sentiment_head_is_used_only_if_it_wins(sample, tdi):
    printed = tdi("train", "sentiment", "-w", sample.path).stdout
    assert printed.split()[:5] == ["accuracy", "precision", "recall", "f1", "auc"]
    assert sample.build().done == ([] if "not adopted" in printed else ["reviews"])
