import csv
import io
import shutil

import pytest

from tdi_core import Choice, InputError, WorkspaceError, bundle
from tdi_core.store import database


@pytest.fixture
def folder(tmp_path, scenes):
    def make(name, count=3):
        (tmp_path / name).mkdir(parents=True)
        for number, file in enumerate(scenes("Gullwing Point")[:count]):
            shutil.copy(file, tmp_path / name / f"{number}.jpg")
        return tmp_path / name

    return make


@pytest.mark.parametrize("with_ids", [False, True])
def test_the_same_file_with_other_columns_corrects_it(workspace, table, reviews, state, with_ids):
    rows = [row | {"answer": f"Thank you, {row['author']}, for coming"} for row in reviews(range(12))]
    file = table("Fort.csv", rows, "text", "answer", "rating", "date", *["review_id"] * with_ids)
    workspace.import_files(file, columns={"text": "answer"})
    wrong = state(workspace)
    workspace.import_files(file, columns={"text": "text", "date": ""})
    stored = workspace.export("reviews")
    assert sorted(stored.text) == sorted(row["text"] for row in rows)
    assert stored.date.isna().all()
    workspace.undo()
    assert state(workspace) == wrong


def test_the_same_file_with_another_attraction_moves(workspace, table, reviews):
    file = table("Frot.csv", reviews(range(12)), "text", "rating")
    workspace.import_files(file)
    summary = workspace.import_files(file, attraction="Fort", group="Rivals")
    assert (summary.reviews, summary.changed) == (0, 12)
    assert workspace.status().counts == [("Fort", 0, 0, 12, "Rivals")]
    workspace.import_files(file)
    assert workspace.status().counts == [("Fort", 0, 0, 12, "Rivals")]
    workspace.import_files(file, group="ours")
    workspace.undo()
    assert workspace.status().counts == [("Fort", 0, 0, 12, "Rivals")]
    workspace.undo(1)
    workspace.undo(2)
    assert workspace.status().counts == [("Fort", 0, 0, 12, "Rivals")]
    assert workspace.undo().attractions == ["Fort"]
    assert b"walls" not in workspace.path.read_bytes()
    with pytest.raises(InputError, match="no import to undo"):
        workspace.undo()


def test_photos_imported_again_move(workspace, folder, table):
    workspace.import_files(fort := folder("Fort"))
    steps = [
        (lambda: workspace.import_files(fort, source="official"), [("Fort", 0, 3)]),
        (lambda: workspace.import_files(folder("Pier", 2)), [("Fort", 0, 1), ("Pier", 2, 0)]),
        (
            lambda: workspace.import_files(table("moves.csv", [{"file": "2.jpg", "attraction": "Zoo"}])),
            [("Pier", 2, 0), ("Zoo", 0, 1)],
        ),
    ]
    before = []
    for step, expected in steps:
        before.append(workspace.status().counts)
        step()
        assert [row[:3] for row in workspace.status().counts] == expected
    while before:
        workspace.undo()
        assert workspace.status().counts == before.pop()


def test_next_months_file_gets_last_months_choices(workspace, table, reviews):
    def month(name, numbers):
        rows = [
            row | {"place": "P7", "extra": f"We would come back in {row['date']}"} for row in reviews(numbers)
        ]
        return table(name, rows)

    may = month("may.csv", range(6))
    [part] = workspace.import_files(may, dry_run=True).parts
    assert not workspace.path.exists()
    choice = Choice({"text": ["extra"], "attraction": ["place"]}, {"P7": "Fort"})
    workspace.import_files(may, choices={part.key: choice})
    before = workspace.path.read_bytes()
    preview = workspace.import_files(month("june.csv", range(4, 12)), dry_run=True)
    assert workspace.path.read_bytes() == before
    [part] = preview.parts
    assert (part.remembered, part.columns["text"]) == (True, ("extra",))
    assert [(one.name, one.known, one.rows, one.new) for one in part.attractions] == [("Fort", True, 8, 6)]
    assert workspace.import_files(month("june.csv", range(4, 12))).parts == preview.parts


def test_a_name_continues_only_the_attraction_that_it_means(workspace, table, reviews):
    names = ["Fort", "Old Fort", "Fort June 2024", "fort_reviews (2)", "Fort July", "Fort 2"]
    for number, name in enumerate(names):
        workspace.import_files(table(f"{name}.csv", reviews([number])))
    assert workspace.status().attractions.set_index("attraction").reviews.to_dict() == {
        "Fort": 4,
        "Fort 2": 1,
        "Old Fort": 1,
    }


def test_undoing_an_import_restores_a_built_workspace(sample, folder, table, reviews, state):
    before, categories = state(sample), sample.export("categories")
    ids = sample.import_files(folder("Elsewhere", 9), table("Gullwing Point.csv", reviews(range(30)))).ids
    sample.build()
    for import_id in ids:
        sample.undo(import_id)
    sample.build()
    assert state(sample)[0][1] == before[0][1]
    assert state(sample)[1] == before[1]
    assert sample.export("categories")["count"].sum() == categories["count"].sum()


def test_a_reworded_review_is_read_again(sample, table):
    for text, sentiment in (
        ("Wonderful, we loved it all.", "positive"),
        ("Awful, filthy and rude.", "negative"),
    ):
        sample.import_files(table("Fort.csv", [{"review_id": "ChZDSUhN01", "text": text}]))
        assert sample.status().reviews_waiting == 1
        sample.build()
        assert sample.export("reviews").query("attraction == 'Fort'").sentiment.tolist() == [sentiment]


def test_only_the_samples_own_rows_are_called_invented(sample, table, reviews):
    sample.import_files(table("Fort.csv", reviews(range(12))))
    sample.build()
    assert "invented" not in sample.report("Fort")
    assert "invented" in sample.report()
    for import_id in (1, 2):
        sample.undo(import_id)
    assert "invented" not in sample.report()


def test_a_skipped_file_leaves_the_list_when_it_is_mended_or_its_attraction_goes(workspace, folder):
    fort = folder("Fort")
    mended = (fort / "0.jpg").read_bytes()
    for name in ("0.jpg", "1.jpg"):
        (fort / name).write_bytes(b"cut")
    workspace.import_files(fort.parent)
    (fort / "0.jpg").write_bytes(mended)
    workspace.import_files(fort / "0.jpg")
    assert [one.file for one in workspace.status().skipped] == ["Fort/1.jpg"]
    workspace.remove("Fort")
    assert workspace.status().skipped == []
    assert workspace.export("imports").empty


def test_nothing_is_pulled_from_under_an_import_or_a_build(sample, folder, state):
    before = state(sample)
    with database.exclusive(sample.path, "import"), pytest.raises(WorkspaceError, match="An import into"):
        sample.remove("Gullwing Point")
    with database.exclusive(sample.path):
        for change in (sample.undo, lambda: sample.import_files(folder("Elsewhere"))):
            with pytest.raises(WorkspaceError, match="A build of"):
                change()
        assert sample.import_files(*bundle.SAMPLE_FILES).changed == 0
    assert state(sample) == before


def test_the_commands(workspace, tdi, table, reviews, monkeypatch):
    monkeypatch.setenv("TDI_WORKSPACE", str(workspace.path))
    file = table("Fort.csv", reviews(range(2, 8)))
    shown = tdi("import", file, "--dry-run").stdout
    assert "text: text  (The walls took us 2 minutes to climb)" in shown
    assert "Fort (new attraction): 6 reviews, 6 new" in shown
    assert not workspace.path.exists()
    assert "rating: rating" in tdi("import", file, "--group", "The Bay").stderr
    [row] = csv.DictReader(io.StringIO(tdi("export", "imports").stdout))
    assert list(row)[:5] == ["id", "date", "path", "photos", "reviews"]
    assert (row["path"], row["reviews"], row["options"]) == (str(file), "6", "group: The Bay")
    tdi("group", "OURS", "fort")
    assert workspace.status().counts == [("Fort", 0, 0, 6, "ours")]
    assert "deletes 6 reviews and the attraction “Fort”" in tdi("undo", input="n\n", fails=True).stderr
    tdi("undo", row["id"], input="y\n")
    assert workspace.status().counts == []
