"""How progress and results look in a terminal."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, TypeVar

from tdi_core.errors import InputError
from tdi_core.running.progress import Progress

if TYPE_CHECKING:
    from tdi_core.build import BuildSummary
    from tdi_core.ingest.records import Skipped
    from tdi_core.photos.retrieval.classifying import Classification
    from tdi_core.photos.retrieval.index import Hit
    from tdi_core.store.imports import ImportSummary
    from tdi_core.store.status import Status

Result = TypeVar("Result")
SKIPPED_SHOWN = 20


def printable(text: str) -> str:
    """Names come from users' files, and must not steer the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def say(text: str) -> None:
    print(printable(text), file=sys.stderr)


@contextmanager
def checked_output() -> Iterator[None]:
    """Buffer standard output: under PYTHONUNBUFFERED, a write that a full disk cuts short would pass."""
    own = sys.stdout
    with (
        open(own.fileno(), "w", 1, own.encoding, "backslashreplace", closefd=False) as buffered,
        redirect_stdout(buffered),
    ):
        yield


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar with the time left for each step; in a log, one line as each step begins."""
    from rich import progress as rich
    from rich.console import Console

    columns = (
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.MofNCompleteColumn(),
    )
    bars = rich.Progress(
        *columns,
        rich.TimeRemainingColumn(elapsed_when_finished=True),
        console=Console(stderr=True),
        redirect_stdout=sys.stdout.isatty(),
        disable=not sys.stderr.isatty(),
    )
    tasks: dict[str, rich.TaskID] = {}

    def report(step: str, done: int, total: int) -> None:
        if step not in tasks:
            tasks[step] = bars.add_task(step)
            if bars.disable:
                say(f"{step}…")
            bars.start()
        bars.update(tasks[step], completed=done, total=total)

    try:
        yield report
    finally:
        if tasks and not bars.disable:
            bars.stop()


def report_import(summary: ImportSummary) -> None:
    """An import that could use nothing is a failure."""
    for skipped in summary.skipped[:SKIPPED_SHOWN]:
        say(_skipped(skipped))
    if len(summary.skipped) > SKIPPED_SHOWN:
        say("`tdi status` lists all that was skipped.")
    if not summary.used:
        raise InputError(summary.describe())
    say(summary.describe())


def report_build(summary: BuildSummary) -> None:
    say(f"Built: {', '.join(summary.done)}." if summary.done else "Everything is up to date.")
    if summary.note:
        say(summary.note)
    for name in summary.rediscover:
        say(f'Many new photos of "{name}" fit no category: `tdi build --rediscover NAME` may find new ones.')


def each_readable(files: Iterable[str], work: Callable[[str], Result]) -> Iterator[tuple[str, Result]]:
    """A file that cannot be read is named and passed over; the command then ends as a failure."""
    failed = False
    for file in files:
        try:
            yield file, work(file)
        except InputError as error:
            say(f"Skipped {file}: {error}")
            failed = True
    if failed:
        sys.exit(1)


def classification(file: str, result: Classification) -> str:
    if result.attraction is None:
        return printable(f"{file}: not one of your attractions (nearest: {result.best_guess})")
    details = (
        f"{result.category or 'no category'}, {result.daylight}, {min(result.confidence, 0.99):.0%} sure"
    )
    return printable(f"{file}: {result.attraction} ({details})")


def hits(query: str, found: Sequence[Hit]) -> str:
    return printable(
        "\n".join([f"{query}:", *(f"  {hit.score:.3f}  {hit.attraction}  {hit.file}" for hit in found)])
    )


def status(state: Status) -> str:
    from tdi_core.store.status import COUNTED

    rows = [("", *(name.replace("_", " ") for name in COUNTED)), *state.counts]
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    layout = "  ".join(f"{{:{'>' if place else '<'}{width}}}" for place, width in enumerate(widths))
    lines = [layout.format(*row) for row in rows] if state.counts else ["The workspace is empty."]
    lines.append("")
    if state.photos_waiting or state.reviews_waiting:
        lines.append(
            f"Waiting for `tdi build`: {state.photos_waiting:,} photos and {state.reviews_waiting:,} reviews."
        )
    else:
        lines.append("Every photo and review is analysed.")
    return printable("\n".join([*lines, *filter(None, [state.note]), *map(_skipped, state.skipped)]))


def scores(rows: Mapping[str, Mapping[str, float]], held_back: int, adopted: bool) -> str:
    import pandas as pd

    verdict = "The trained one is adopted." if adopted else "The trained one did not win, and is not adopted."
    table = pd.DataFrame(rows).T.to_string(float_format="{:.3f}".format)
    return f"{table}\nOn {held_back:,} held back. {verdict}"


def _skipped(skipped: Skipped) -> str:
    return f"Skipped {skipped.file}{f', row {skipped.row}' if skipped.row else ''}: {skipped.reason}"
