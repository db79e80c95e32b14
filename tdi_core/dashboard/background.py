"""Run a long workspace method in a process of its own, which keeps the models out of the dashboard."""

import json
import pickle
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

from tdi_core.errors import TdiError
from tdi_core.running.process import tune_for_long_work
from tdi_core.workspace import Workspace


class Job:
    """Calls `method` and then brings the results up to date. It needs no browser to stay open."""

    def __init__(
        self, workspace: Workspace, method: str, *paths: object, scratch: Path | None = None, **options: Any
    ) -> None:
        """`scratch` is a folder to delete at the end."""
        self.step, self.done, self.total, self.outcome, self.error = "Starting", 0, 0, "", ""
        self._began, self._scratch = time.monotonic(), scratch
        self._order = pickle.dumps((workspace, method, paths, options))
        self._process = subprocess.Popen(
            [sys.executable, "-m", __name__], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    @property
    def running(self) -> bool:
        return self._listener.is_alive()

    def describe(self) -> str:
        if not 0 < self.done < self.total:
            return f"{self.step}…"
        seconds = (time.monotonic() - self._began) * (self.total - self.done) / self.done
        left = f"{seconds / 60:.0f} min" if seconds > 90 else f"{seconds:.0f} s"
        return f"{self.step}: {self.done:,} of {self.total:,}, about {left} left"

    def _listen(self) -> None:
        with self._process as process:
            assert process.stdin and process.stdout
            process.stdin.write(self._order)
            process.stdin.close()
            for line in process.stdout:
                news = json.loads(line)
                if news.get("step") != self.step:
                    self._began = time.monotonic()
                vars(self).update(news)
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)
        if process.returncode and not self.error:
            self.error = "The work stopped unexpectedly. Start it again, and it goes on from where it was."


def _work(workspace: Workspace, method: str, paths: tuple, options: dict[str, Any]) -> None:
    channel, sys.stdout = sys.stdout, sys.stderr  # whatever a library prints stays out of the channel

    def tell(**news: Any) -> None:
        print(json.dumps(news), file=channel, flush=True)

    def progress(step: str, done: int, total: int) -> None:
        tell(step=step, done=done, total=total)

    try:
        if method == "undo":
            tell(step="Undoing the import")
            tell(outcome=workspace.undo(*paths).describe(done=True))
        elif method != "build":
            summary = getattr(workspace, method)(*paths, progress=progress, **options)
            tell(**{"outcome" if summary.used else "error": summary.describe()})
        workspace.build(progress=progress, **(options if method == "build" else {}))
    except TdiError as error:
        tell(error=str(error))
    except OSError as error:
        tell(error=f"Cannot use {error.filename or 'the disk'}: {error.strerror or error}.")


if __name__ == "__main__":
    tune_for_long_work()
    _work(*pickle.load(sys.stdin.buffer))
