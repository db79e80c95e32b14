"""Changes to the interpreter that suit a process of our own, and that the API must not make for a caller."""

import atexit
import gc
import sys
from importlib import import_module


def exit_quickly() -> None:
    """Python would search the libraries' objects for cycles on its way out, for up to 0.3 s."""
    atexit.register(gc.freeze)


def tune_for_long_work() -> None:
    gc.set_threshold(50_000)  # the usual 700 spends 0.2 s on the libraries' imports alone
    # A thread that is back from a network or from t-SNE would wait 5 ms for one that runs Python.
    sys.setswitchinterval(0.0005)


def import_sqlite_utils_without_pandas() -> None:
    """It imports pandas if it can, only to learn a column type, and that doubles a quick command's time."""
    if "pandas" not in sys.modules:
        sys.modules["pandas"] = None  # type: ignore[assignment]
        import_module("sqlite_utils")
        del sys.modules["pandas"]
