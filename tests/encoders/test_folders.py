import os
import subprocess
import sys

import pytest

from tdi_core import ModelUnavailableError
from tdi_core.encoders import folders

FILES = {"model.onnx": b"graph", "words.bin": b"table"}
DAMAGE = {
    "missing": lambda file: file.unlink(),
    "truncated": lambda file: os.truncate(file, 2),
    "overwritten": lambda file: (file.write_bytes(bytes(file.stat().st_size)), os.utime(file, (1, 1))),
}


def fill(target):
    for name, content in FILES.items():
        (target / name).write_bytes(content)


def refuse(target):
    raise OSError(28, "No space left on device")


def subfolders(parent):
    return sorted(each.name for each in parent.iterdir() if each.is_dir())


@pytest.mark.parametrize("name", [*FILES, folders.CONTENTS])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_folder_is_made_again(tmp_path, name, damage):
    folder = folders.ensure(tmp_path / "model", fill)
    DAMAGE[damage](folder / name)
    assert not folders.is_whole(folder)
    folders.ensure(folder, fill)
    assert folders.is_whole(folder)
    assert {name: (folder / name).read_bytes() for name in FILES} == FILES


def test_a_copy_with_new_dates_is_kept(tmp_path):
    folder = folders.ensure(tmp_path / "model", fill)
    os.utime(folder / "words.bin", (1, 1))
    assert folders.ensure(folder, refuse) == folder


def test_a_full_disk_is_named_and_leaves_nothing(tmp_path):
    with pytest.raises(ModelUnavailableError, match="No space left on device"):
        folders.ensure(tmp_path / "model", refuse)
    assert subfolders(tmp_path) == []


def test_a_killed_process_leaves_litter_only_until_any_model_is_next_used(tmp_path):
    code = (
        "import sys, pathlib; from tdi_core.encoders import folders;"
        "folders.ensure(pathlib.Path(sys.argv[1]), lambda target: input('begun'))"
    )
    command = [sys.executable, "-c", code, tmp_path / "killed.v1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.read(5) == b"begun"
        folders.ensure(tmp_path / "model", fill)
        assert len(subfolders(tmp_path)) == 2  # work in progress is left alone
        process.kill()
    (of_version_0_2 := tmp_path / "tmpj2aq_z5g").mkdir()
    os.utime(of_version_0_2, (1, 1))
    folders.ensure(tmp_path / "model", refuse)
    assert subfolders(tmp_path) == ["model"]


def test_a_folder_that_cannot_be_deleted_now_is_deleted_later(tmp_path, monkeypatch):
    folder = folders.ensure(tmp_path / "mapped", fill)
    with monkeypatch.context() as windows:
        windows.setattr(folders.shutil, "rmtree", refuse)
        folders.discard(folder)
    assert folder.exists()
    folders.ensure(tmp_path / "model", fill)
    assert subfolders(tmp_path) == ["model"]
