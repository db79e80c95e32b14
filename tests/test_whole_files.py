import os
import resource
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tdi_core import InputError, Workspace, bundle


def full_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))


@pytest.mark.parametrize("command", [["report"], ["export", "reviews", "--output"], ["backup"]])
def test_a_full_disk_leaves_the_old_file(built_sample, tdi, tmp_path, command):
    file = tmp_path / "old.html"
    tdi(*command, file, "-w", built_sample.path)
    before = file.read_bytes()
    done = tdi(*command, file, "-w", built_sample.path, fails=True, preexec_fn=full_disk)
    assert "It is left as it was." in done.stderr
    assert file.read_bytes() == before
    assert list(tmp_path.iterdir()) == [file]


def test_output_that_is_cut_short_is_a_failure(built_sample, tmp_path):
    command = ["-c", "from tdi_core.cli import main; main()", "export", "reviews", "-w", built_sample.path]
    with (tmp_path / "cut.csv").open("wb") as file:
        done = subprocess.run(
            [sys.executable, *command],
            stdout=file,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": "1"},
            preexec_fn=full_disk,
        )
    assert (done.returncode, done.stderr) == (1, b"Cannot use the output: File too large.\n")


def test_every_backup_during_an_import_is_sound(tmp_path):
    workspace, copy, sizes = Workspace(tmp_path / "tdi.db"), tmp_path / "copy.db", []
    workspace.configure()
    with ThreadPoolExecutor(1) as pool:
        importing, finished = pool.submit(workspace.import_files, *bundle.SAMPLE_FILES), False
        while not finished:
            finished = importing.done()
            workspace.backup(copy)
            with closing(sqlite3.connect(copy)) as db:
                assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
                assert db.execute("PRAGMA foreign_key_check").fetchall() == []
            sizes.append(len(Workspace(copy).export("photos")))
    assert sizes == sorted(sizes)
    assert sizes[-1] == importing.result().photos == 300


def test_no_output_replaces_the_workspace_and_no_backup_another_file(sample, tdi, tmp_path):
    before, other = sample.path.read_bytes(), Workspace(tmp_path / "other.db")
    other.configure()
    (tmp_path / "notes.txt").write_text("notes")
    for target in (sample.path, other.path, tmp_path / "notes.txt", tmp_path):
        with pytest.raises(InputError, match="another name"):
            sample.backup(target)
    assert "itself" in tdi("export", "photos", "-o", sample.path, "-w", sample.path, fails=True).stderr
    assert sample.path.read_bytes() == before
    assert (tmp_path / "notes.txt").read_text() == "notes"
