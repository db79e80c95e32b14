"""Run a long workspace method in a process of its own, which keeps the models out of the dashboard."""

import json
import subprocess
import sys
import threading
import time
from typing import Any

from tdi_core.errors import TdiError
from tdi_core.running.process import tune_for_long_work
from tdi_core.workspace import Workspace


class Job:
    """Calls `method` and then brings the results up to date."""

    def __init__(self, workspace: Workspace, method: str, arguments: dict[str, Any]) -> None:
        self.step, self.done, self.total, self.error = "Starting", 0, 0, ""
        self._began = time.monotonic()
        order = json.dumps([str(workspace.path), workspace.read_only, method, arguments])
        self._process = subprocess.Popen(
            [sys.executable, "-m", __name__, order], stdout=subprocess.PIPE, text=True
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
            for line in process.stdout or ():
                news = json.loads(line)
                if news.get("step") != self.step:
                    self._began = time.monotonic()
                vars(self).update(news)
        if process.returncode and not self.error:
            self.error = (
                "The analysis stopped unexpectedly. Start it again, and it goes on from where it was."
            )


def _work(order: str) -> None:
    path, read_only, method, arguments = json.loads(order)
    workspace, channel = Workspace(path, read_only=read_only), sys.stdout
    sys.stdout = sys.stderr  # whatever a library prints stays out of the channel

    def tell(**news: Any) -> None:
        print(json.dumps(news), file=channel, flush=True)

    def progress(step: str, done: int, total: int) -> None:
        tell(step=step, done=done, total=total)

    try:
        getattr(workspace, method)(progress=progress, **arguments)
        if method != "build":
            workspace.build(progress=progress)
    except TdiError as error:
        tell(error=str(error))


if __name__ == "__main__":
    tune_for_long_work()
    _work(sys.argv[1])
