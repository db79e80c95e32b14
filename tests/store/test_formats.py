import os
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from tdi_core import Workspace, WorkspaceError, bundle

FIXTURES = Path(__file__).parents[1] / "fixtures"
each_format = pytest.mark.parametrize("name", ["format_1.db", "format_2.db"])


@each_format
def test_a_workspace_of_each_format_opens_whole(tmp_path, scenes, name):
    workspace, steps = Workspace(shutil.copy(FIXTURES / name, tmp_path)), set()
    for _ in ("as it was written", "after a build"):
        photos, reviews = workspace.export("photos"), workspace.export("reviews")
        assert (len(photos), photos.themes.count()) == (26, 26)
        assert (len(reviews), reviews.sentiment.count()) == (40, 40)
        assert (photos.category == "Our picks").sum() == 2
        assert workspace.settings().home_country == "DE"
        assert workspace.finder().classify(scenes("Gullwing Point")[0]).attraction == "Gullwing Point"
        workspace.build(progress=lambda step, *_: steps.add(step))
    assert not steps & {"Looking at photos", "Reading reviews"}
    with workspace.open() as db:
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []


@each_format
def test_its_rows_become_imports_that_are_known_again_and_can_be_undone(tmp_path, name):
    workspace = Workspace(shutil.copy(FIXTURES / name, tmp_path))
    imports = workspace.export("imports")
    assert (imports.photos.sum(), imports.reviews.tolist().count(40)) == (26, 1)
    summary = workspace.import_files(*bundle.SAMPLE_FILES)
    assert (summary.duplicate_photos, summary.duplicate_reviews) == (26, 40)
    for _ in range(len(imports) + 2):
        workspace.undo()
    assert workspace.status().counts == []


@each_format
@pytest.mark.skipif(not hasattr(os, "seteuid"), reason="it takes Unix's permissions")
def test_one_that_cannot_be_written_is_read_from_an_upgraded_copy(name, monkeypatch, tmp_path):
    Workspace(shutil.copy(FIXTURES / name, tmp_path)).export("reviews")  # imports all that it needs
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as cache:
        workspace, user = Workspace(shutil.copy(FIXTURES / name, folder)), os.geteuid()
        monkeypatch.setenv("TDI_CACHE", cache)
        for path, mode in ((workspace.path, 0o444), (Path(folder), 0o555), (Path(cache), 0o777)):
            path.chmod(mode)
        os.seteuid(user or 65534)  # root may write anywhere
        try:
            assert len(workspace.export("reviews")) == workspace.export("imports").reviews.sum() == 40
            with pytest.raises(WorkspaceError, match="read-only"):
                workspace.rename("Gullwing Point", "Mine")
        finally:
            os.seteuid(user)
        with closing(sqlite3.connect(workspace.path)) as db:
            assert db.execute("PRAGMA user_version").fetchone()[0] == int(name[-4])
