"""Run batches on a Dask cluster. Its workers get bytes and return arrays, and never see the workspace."""

import asyncio
import hashlib
import logging
import pickle
import time
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from tdi_core.encoders.spec import ModelSpec
from tdi_core.errors import ClusterError
from tdi_core.running.parallel import Item, Result

CONNECT_SECONDS = 5
NO_WORKER_SECONDS = 30
BATCHES_A_THREAD = 2  # one being worked on, and one on its way
Outcome = tuple[bytes, str]  # the pickled result, or what went wrong


class Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self.client, self.address = client, address

    def map(
        self,
        work: Callable[[Item], Result],
        items: Iterable[Item],
        models: Collection[ModelSpec],
        prepare: Callable[[], None] | None = None,
    ) -> Iterator[Result]:
        """Results as they finish. Dask gives a lost worker's batches to the others.

        `prepare` runs before each batch. It may hold a whole model, since it is sent to a worker only once.
        """
        identities = {spec: spec.identity for spec in models}
        orders = (pickle.dumps((work, item, identities)) for item in items)
        pool, task = self.client.get_executor(pure=False), _task()
        flying: set[Future[Outcome]] = set()
        preparation = self._shared(pickle.dumps(prepare)) if prepare else None
        while True:
            room = max(BATCHES_A_THREAD * self._threads() - len(flying), 0)
            flying |= {pool.submit(task, fingerprint(), order, preparation) for order in islice(orders, room)}
            if not flying:
                return
            finished, flying = wait(flying, 1, FIRST_COMPLETED)
            outcomes = [self._outcome(future) for future in finished]
            yield from (pickle.loads(result) for result, problem in outcomes if not problem)
            if problems := [problem for _, problem in outcomes if problem]:
                raise ClusterError(problems[0])

    def _shared(self, data: bytes) -> Any:
        """As a task, which the scheduler keeps. Scattered data would be lost with the workers that had it."""
        self._threads()
        with warnings.catch_warnings(action="ignore"):  # Dask advises against large tasks
            return self.client.submit(bytes, data, pure=False)

    def _threads(self) -> int:
        """Asked again and again, because workers come and go."""
        deadline = time.monotonic() + NO_WORKER_SECONDS
        while True:
            try:
                threads = sum(self.client.nthreads().values())
            except Exception as error:  # a closed client fails in several ways
                raise ClusterError(self._lost()) from error
            if threads:
                return threads
            if time.monotonic() > deadline:
                raise ClusterError(
                    f"The cluster at {self.address} has no workers: start some with `dask worker` and "
                    "build again."
                )
            time.sleep(0.2)

    def _outcome(self, future: Future[Outcome]) -> Outcome:
        from distributed import KilledWorker

        if future.cancelled():
            return b"", self._lost()
        if isinstance(error := future.exception(), KilledWorker):
            return b"", "Several workers died on the same batch: give each more memory and build again."
        if error:
            return b"", f"Dask could not run a batch ({error!r}): give all machines the same Python and Dask."
        return future.result()

    def _lost(self) -> str:
        return f"The scheduler at {self.address} stopped answering: start it and build again to go on."


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    try:
        from distributed import Client
        from distributed.utils import silence_logging_cmgr
    except ImportError as error:
        raise ClusterError(
            'A cluster needs Dask: run `pip install ".[cluster]"` in the folder that TDI came in.'
        ) from error
    with silence_logging_cmgr(logging.CRITICAL):  # Dask logs a traceback for what we say in a sentence
        with ThreadPoolExecutor(1) as thread:  # a notebook's own thread already runs an event loop
            if not thread.submit(asyncio.run, _is_scheduler(address)).result():
                raise ClusterError(
                    f'No Dask scheduler answers at "{address}": give the address that `dask scheduler` '
                    "prints, such as tcp://HOST:8786."
                )
        with Client(address, timeout=CONNECT_SECONDS, set_as_default=False) as client:
            yield Cluster(client, address)


async def _is_scheduler(address: str) -> bool:
    """A Client would wait for ever at the dashboard's port, and fail to close at a worker's."""
    from distributed import Security, rpc

    try:
        async with (
            asyncio.timeout(CONNECT_SECONDS),
            rpc(address, connection_args=Security().get_connection_args("client")) as server,
        ):
            return (await server.identity())["type"] == "Scheduler"
    except Exception:  # a wrong address and a wrong kind of server share no narrower base class
        return False


@cache
def fingerprint() -> str:
    """Of TDI's code: two checkouts with one version number can give different vectors."""
    root = Path(__file__).parents[1]
    sources = [file for file in root.rglob("*.py") if not file.is_relative_to(root / "bundled")]
    return hashlib.sha256("".join(sorted(file.read_text("utf-8") for file in sources)).encode()).hexdigest()


def carry_out(order: bytes, preparation: bytes | None = None) -> Outcome:
    """On a worker. Its problem finishes a sentence that begins with the worker's name."""
    work, item, identities = pickle.loads(order)
    if folder := _differing_folder(identities):
        return (
            b"",
            f"lacks the model folder {folder}: copy it to the same path there, keeping its files' dates.",
        )
    try:
        if preparation:
            pickle.loads(preparation)()
        return pickle.dumps(work(item)), ""
    except Exception as error:
        return b"", f"failed: {' '.join(str(error).split()).rstrip('.') or type(error).__name__}."


def _differing_folder(identities: Mapping[ModelSpec, str]) -> str | None:
    return next((spec.name for spec, identity in identities.items() if spec.identity != identity), None)


def _task() -> Callable[[str, bytes, bytes | None], Outcome]:
    """An inner function travels with its code, so it runs even where TDI is absent, and can say so."""

    def tdi_batch(expected: str, order: bytes, preparation: bytes | None) -> Outcome:
        from importlib import import_module

        from distributed import get_worker

        try:
            theirs = import_module("tdi_core.running.cluster")
        except ImportError as error:
            result, problem = b"", f"cannot load TDI ({error}): install this computer's version there."
        else:
            other = b"", "has another version of TDI: install this computer's there and restart it."
            same = theirs.fingerprint() == expected
            result, problem = theirs.carry_out(order, preparation) if same else other
        return result, problem and f"The worker at {get_worker().address} {problem}"

    return tdi_batch
