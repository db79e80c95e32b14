import pickle
import shutil
import socket
import sys

import pytest

from tdi_core import ClusterError, Workspace, bundle
from tdi_core.encoders import runtime
from tdi_core.photos import encoding
from tdi_core.running import cluster, parallel
from tdi_core.settings import Settings


@pytest.fixture
def workspace(tmp_path, scenes):
    workspace = Workspace(tmp_path / "tdi.db")
    workspace.configure(topic_encoder=Settings().review_encoder)
    for name in ("Gullwing Point", "Lantern Quarter"):
        workspace.import_files(*scenes(name)[:8], attraction=name)
    return workspace


def rows(workspace, table):
    with workspace.open() as db:
        return sorted(db.execute(f"SELECT * FROM {table}"))


def test_results_are_the_local_ones_although_a_worker_is_killed(dask, workspace, tmp_path, monkeypatch):
    reviews = (bundle.SAMPLE / "reviews.csv").read_text("utf-8").splitlines(True)[:13]
    (tmp_path / "reviews.csv").write_text("".join(reviews), "utf-8")
    workspace.import_files(tmp_path / "reviews.csv")
    local = Workspace(shutil.copy(workspace.path, tmp_path / "local.db"))
    monkeypatch.setattr(encoding, "BATCH", 1)
    local.build()
    workers, in_flight = dask.add_workers(2), []

    def kill_one(step, done, total):
        if step == encoding.STEP and done:
            in_flight.append(sum(map(len, dask.client.processing().values())))
            if done == 3:
                workers[0].kill()

    monkeypatch.delattr(parallel, "kept")  # this process can now encode no photo
    monkeypatch.delattr(runtime, "load")  # and read no review
    workspace.build(cluster=dask.address, progress=kill_one)
    assert workers[0].poll() is not None
    assert 0 < max(in_flight) <= 2 * cluster.BATCHES_A_THREAD
    for table in ("vectors", "placements", "categories", "descriptions", "readings", "mentions", "feelings"):
        assert rows(workspace, table) == rows(local, table) != []


def test_a_cluster_that_cannot_work_says_why_and_keeps_what_it_did(dask, workspace, tmp_path, monkeypatch):
    def fails(message, **options):
        with pytest.raises(ClusterError, match=message):
            workspace.build(cluster=dask.address, **options)

    monkeypatch.setattr(cluster, "NO_WORKER_SECONDS", 0)
    fails("has no workers")
    dask.add_workers(1)
    with pytest.raises(ClusterError, match="No Dask scheduler answers"):
        workspace.build(cluster=next(iter(dask.client.nthreads())))  # the worker's address

    dask.client.run(lambda: sys.modules.update({"tdi_core.running.cluster": None}))
    fails(r"worker at tcp://127\.0\.0\.1:\d+ cannot load TDI")
    dask.client.run(lambda: sys.modules.pop("tdi_core.running.cluster"))

    with monkeypatch.context() as changed:
        changed.setattr(cluster, "fingerprint", lambda: "newer")
        fails("another version of TDI")

    (folder := tmp_path / "model").mkdir()
    workspace.configure(photo_encoder=folder)
    fails("failed: The folder .* holds no model")
    workspace.configure(photo_encoder="")

    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    fails("stopped answering", progress=lambda step, done, total: done and dask.scheduler.kill())
    assert 0 < len(rows(workspace, "vectors")) < 3 * 16


def test_a_worker_needs_the_same_model_folder(tmp_path):
    (tmp_path / "config.json").touch()
    spec = Settings(photo_encoder=str(tmp_path)).photo
    order = pickle.dumps((abs, -1, {spec: spec.identity}))
    assert cluster.carry_out(order) == (pickle.dumps(1), "")
    (tmp_path / "config.json").write_text("{}")
    assert "lacks the model folder" in cluster.carry_out(order)[1]


def test_an_address_without_a_scheduler_is_one_sentence(workspace, monkeypatch, tdi):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as closed, socket.create_server(("127.0.0.1", 0)) as silent:
        closed.bind(("127.0.0.1", 0))
        for port in (closed.getsockname()[1], silent.getsockname()[1]):
            with pytest.raises(ClusterError, match="No Dask scheduler answers"):
                workspace.build(cluster=f"127.0.0.1:{port}")
    done = tdi("build", "--cluster", "nonsense://", "-w", workspace.path, fails=True)
    assert done.stderr.startswith('No Dask scheduler answers at "nonsense://"')
    assert len(done.stderr.splitlines()) == 1


def test_without_the_extra_it_says_how_to_get_it(workspace, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ClusterError, match=r"pip install .*\[cluster\]"):
        workspace.build(cluster="nonsense://")
