"""Stopwatches, and the row that each part reports."""

import gc
import os
import statistics
import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

TDI = Path(sys.executable).with_name("tdi")
ROUNDS = 3


class Row(NamedTuple):
    what: str
    seconds: float | None = None
    spread: float | None = None  # from the quickest run to the slowest
    peak_gb: float | None = None
    server_seconds: float | None = None
    times_peer: float | None = None
    times_paper: float | None = None


def command(what: str, workspace: Path, *steps: list[str | Path]) -> Row:
    """`tdi` commands, one after another. Linux counts this process's size in a smaller one's peak."""
    began, peak = time.perf_counter(), 0
    for arguments in steps:
        process = subprocess.Popen([TDI, "-w", workspace, *arguments], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, arguments
        peak = max(peak, usage.ru_maxrss)
    return Row(what, time.perf_counter() - began, peak_gb=peak * 1024 / 1e9)


def median(runs: Sequence[Row]) -> Row:
    runs = sorted(runs)
    return runs[len(runs) // 2]._replace(spread=runs[-1].seconds - runs[0].seconds)


def seconds(work: Callable[[], object], times: int = 1) -> float:
    """The median."""
    return statistics.median(timeit.repeat(work, "gc.enable()", number=1, repeat=times, globals={"gc": gc}))
