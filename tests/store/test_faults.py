import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

from tdi_core import Workspace, WorkspaceError, bundle
from tdi_core.export import TABLES
from tdi_core.settings import Settings

resource = pytest.importorskip("resource", reason="these faults are made with Unix's limits and signals")

# Imports and builds, and dies without warning just before its Nth statement that writes or commits.
DOOMED = """
import os, signal, sqlite3, sys
from tdi_core import Workspace
left, connect = int(sys.argv[3]), sqlite3.connect
def count(statement):
    global left
    left -= statement.startswith(("INSERT", "UPDATE", "DELETE", "COMMIT"))
    if left == 0:
        os.kill(os.getpid(), signal.SIGKILL)
def watched(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.execute("PRAGMA cache_size = 1")  # unfinished changes reach the file
    connection.set_trace_callback(count)
    return connection
sqlite3.connect = watched
workspace = Workspace(sys.argv[1])
workspace.import_files(sys.argv[2]) if sys.argv[4] == "import" else workspace.build()
"""


def intact(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_killed_twenty_times_it_ends_as_if_never_interrupted(tmp_path, scenes):
    source = tmp_path / "source"
    for name in ("Gullwing Point", "Lantern Quarter"):
        (source / name).mkdir(parents=True)
        for file in scenes(name)[:5]:
            shutil.copy(file, source / name)
    (source / "reviews.csv").write_text(
        "".join((bundle.SAMPLE / "reviews.csv").read_text("utf-8").splitlines(True)[:31]), "utf-8"
    )
    calm, killed = Workspace(tmp_path / "calm.db"), Workspace(tmp_path / "killed.db")
    moments = random.Random(0)
    for workspace in (calm, killed):
        workspace.configure(topic_encoder=Settings().review_encoder)
    for step, reach in (("import", [70] * 10), ("build", [12] * 5 + [25, 40, 60, 90, 120])):
        for most in reach:
            command = [
                sys.executable,
                "-c",
                DOOMED,
                killed.path,
                source,
                str(moments.randint(most // 2, most)),
                step,
            ]
            assert subprocess.run(command).returncode == -9
            assert intact(killed.path)
        for workspace in (calm, killed):
            workspace.import_files(source) if step == "import" else workspace.build()
    for table in set(TABLES) - {"imports"}:
        assert killed.export(table).equals(calm.export(table))


def test_a_full_disk_is_one_sentence_and_changes_nothing(tmp_path, scenes, tdi):
    workspace = Workspace(tmp_path / "tdi.db")
    workspace.import_files(scenes("Gullwing Point")[0])
    before = workspace.export("photos")
    limit = (workspace.path.stat().st_size + 50_000,) * 2
    done = tdi(
        "import",
        scenes("Lantern Quarter")[0].parent,
        "-w",
        workspace.path,
        fails=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit),
    )
    assert "is full" in done.stderr.splitlines()[-1]
    assert workspace.export("photos").equals(before)


def test_a_read_only_folder_can_be_browsed_but_not_changed(sample):
    sample.build()  # imports all that it needs while it still may
    with tempfile.TemporaryDirectory() as folder:
        workspace, user = Workspace(shutil.copy(sample.path, folder)), os.geteuid()
        workspace.path.chmod(0o666)
        Path(folder).chmod(0o555)
        os.seteuid(user or 65534)  # root may write anywhere
        try:
            assert len(workspace.status().attractions) == 5
            for change in (
                workspace.build,
                lambda: workspace.rename("Gullwing Point", "Mine"),
                Workspace(f"{folder}/new.db").configure,
            ):
                with pytest.raises(WorkspaceError, match="read-only"):
                    change()
        finally:
            os.seteuid(user)
        assert workspace.path.read_bytes() == sample.path.read_bytes()


@pytest.mark.parametrize(
    ("kind", "message"),
    [("text", "not a TDI workspace"), ("database", "not a TDI workspace"), ("newer", "newer TDI")],
)
def test_a_file_that_is_not_ours_to_change_is_left_alone(tmp_path, scenes, kind, message):
    path = tmp_path / "tdi.db"
    if kind == "text":
        path.write_text("attraction,text\n" * 20)
    else:
        if kind == "newer":
            Workspace(path).configure()
        with closing(sqlite3.connect(path)) as db:
            db.execute("PRAGMA user_version = 99" if kind == "newer" else "CREATE TABLE accounts (id)")
    before = path.read_bytes()
    with pytest.raises(WorkspaceError, match=message):
        Workspace(path).import_files(scenes("Gullwing Point")[0])
    assert path.read_bytes() == before


def test_input_past_a_limit_is_refused_under_a_memory_cap(tmp_path, tdi):
    folder = tmp_path / "Fort"
    folder.mkdir()
    Image.new("1", (12_000, 12_000)).save(folder / "pixels.png")
    (folder / "deep.json").write_text("[" * 100_000 + "]" * 100_000)
    (folder / "long.csv").write_text("text,rating\n" + "word " * 20_000 + ",5\n")
    with (folder / "huge.jpg").open("wb") as file:
        file.truncate(3_000_000_000)
    with (
        zipfile.ZipFile(folder / "bomb.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive,
        archive.open("a.csv", "w") as entry,
    ):
        for _ in range(40):
            entry.write(bytes(10_000_000))
    cap = (700_000_000,) * 2
    done = tdi(
        "import",
        folder,
        "-w",
        tmp_path / "tdi.db",
        fails=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, cap),
        env=os.environ | {"OMP_NUM_THREADS": "1"},
    )
    assert "Nothing was imported. Skipped: 5." in done.stderr
