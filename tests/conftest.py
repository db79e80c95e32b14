import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest
from filelock import FileLock

from tdi_core import Workspace, bundle
from tdi_core.settings import sentence_spec
from tdi_core.store.database import connect

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="session")
def real_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the third-party data in ../shared/data is absent")
    return folder


@pytest.fixture(scope="session")
def tdi():
    """Runs the command line in a process of its own."""

    def run(*arguments, fails=False, **options):
        command = [sys.executable, "-c", "from tdi_core.cli import main; main()", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in done.stderr
        assert bool(done.returncode) == fails, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def built_sample(tmp_path_factory, tdi, worker_id):
    """The bundled sample, through the real command line and the real models. Never change it."""
    folder = tmp_path_factory.getbasetemp()
    workspace = Workspace((folder if worker_id == "master" else folder.parent) / "built.db")
    with FileLock(f"{workspace.path}.making"):  # the first worker builds it for all
        if not workspace.path.exists():
            tdi("import", *bundle.SAMPLE_FILES, "--workspace", workspace.path)
            # Topics must not depend on whether this computer can download TourBERT.
            workspace.configure(topic_encoder=workspace.settings().review_encoder)
            tdi("build", "--workspace", workspace.path)
    return Workspace(workspace.path, read_only=True)


@pytest.fixture
def sample(built_sample, tmp_path):
    """A copy of the built sample to change."""
    return Workspace(shutil.copy(built_sample.path, tmp_path / "sample.db"))


@pytest.fixture(scope="session")
def scenes():
    """The sample's photo files of one attraction."""
    return lambda attraction: sorted((bundle.SAMPLE / "photos" / attraction).iterdir())


@pytest.fixture
def make(built_sample, tmp_path):
    """Adds photos by attraction to a workspace and builds it, reusing the sample's vectors."""

    def add(photos, name="made.db", build=True):
        workspace = Workspace(tmp_path / name)
        workspace.configure(topic_encoder=built_sample.settings().topic_encoder)
        for attraction, files in photos.items():
            workspace.import_files(*files, attraction=attraction)
        with connect(workspace.path) as db:
            db.attach("sample", built_sample.path)
            db.execute(
                "INSERT OR IGNORE INTO vectors SELECT v.* FROM sample.vectors v JOIN main.images USING (hash)"
            )
        if build:
            workspace.build()
        return workspace

    return add


@pytest.fixture
def own_cache(built_sample, tmp_path_factory, monkeypatch):
    """A TDI cache with only the default models, in use from now on. Call it for another."""
    defaults = built_sample.settings()
    specs = defaults.photo, defaults.annotation, sentence_spec(defaults.review_encoder)
    converted = [spec.folder for spec in specs]

    def switch():
        cache = tmp_path_factory.mktemp("cache")
        (cache / "models").mkdir()
        for folder in converted:
            (cache / "models" / folder.name).symlink_to(folder)
        monkeypatch.setenv("TDI_CACHE", str(cache))

    switch()
    return switch


@pytest.fixture
def dask(tmp_path):
    """A real scheduler, and a function that adds worker processes to it."""
    from distributed import Client

    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        def add_workers(count):
            workers = [start("worker", address, "--nthreads", 1, "--no-nanny") for _ in range(count)]
            client.wait_for_workers(count, timeout=120)
            return workers

        scheduler = start("scheduler", "--port", 0, "--scheduler-file", tmp_path / "scheduler.json")
        client = Client(scheduler_file=tmp_path / "scheduler.json", timeout=120, set_as_default=False)
        address = stack.enter_context(client).scheduler.address
        yield SimpleNamespace(address=address, client=client, scheduler=scheduler, add_workers=add_workers)
