"""How progress and results look in a terminal."""

from __future__ import annotations

import re
import shlex
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from itertools import chain
from typing import TYPE_CHECKING, TypeVar

from tdi_core.errors import InputError
from tdi_core.running.progress import Progress
from tdi_core.wording import counted

if TYPE_CHECKING:
    from tdi_core.build import BuildSummary
    from tdi_core.importing.summary import ImportSummary, PartSummary
    from tdi_core.ingest.records import Note, Skipped
    from tdi_core.photos.retrieval.classifying import Classification
    from tdi_core.photos.retrieval.index import Hit
    from tdi_core.store.status import Status
    from tdi_core.workspace import Workspace

Result = TypeVar("Result")
SHOWN = 20  # lines of a long list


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


def report_import(summary: ImportSummary, *, stored: bool = True) -> None:
    """An import that could use nothing is a failure. A dry run's account is its result, so it is whole."""
    tell = say if stored else lambda line: print(printable(line))
    accounts = [_account(part) for part in summary.parts]
    shown = [own for n, own in enumerate(accounts) if not stored or n < SHOWN or summary.parts[n].notes]
    for line in chain(*shown):
        tell(line)
    if len(shown) < len(accounts):
        tell(f"… and {len(accounts) - len(shown):,} more: --dry-run lists them all.")
    for skipped in summary.skipped[: SHOWN if stored else None]:
        tell(_skipped(skipped))
    if stored and len(summary.skipped) > SHOWN:
        tell("`tdi status` lists all that was skipped.")
    if not summary.used:
        raise InputError(summary.describe(stored=stored))
    tell(summary.describe(stored=stored))


def _account(part: PartSummary) -> list[str]:
    lines = [f"{part.label}{' (as chosen last time)' * part.remembered}:"]
    for field, headers in part.columns.items():
        example = next(iter(part.samples.get(headers[0], [])), "")
        example = f"  ({textwrap.shorten(example[:200], 50, placeholder='…')})" if example else ""
        lines.append(f"  {field}: {' + '.join(headers)}{example}")
    noun = "review" if part.kind == "reviews" else "row" if part.kind == "details" else f"{part.source} photo"
    for place in (place for place in part.attractions if place.name):
        changed = f", {place.changed:,} updated or moved" * bool(place.changed)
        counts = f"{counted(place.rows, noun)}, {place.new:,} new{changed}"
        lines.append(f"  → {place.name} ({'known' if place.known else 'new'} attraction): {counts}")
    return lines + [f"  Note: {_with_option(note)}" for note in (part.problem, *part.notes) if note]


def _with_option(note: Note) -> str:
    if note.field == "attraction" and not note.headers:
        return f"{note.text} Pass --attraction NAME."
    header = note.headers[0] if len(note.headers) == 1 else "HEADER"
    fields = ("date_dmy", "date_mdy") if note.field == "date_dmy" else (note.field,)
    options = " or ".join(f"--column {shlex.quote(f'{field}={header}')}" for field in fields)
    return f"{note.text} To choose, pass {options}." if note.field else note.text


def report_build(summary: BuildSummary) -> None:
    say(f"Built: {', '.join(summary.done)}." if summary.done else "Everything is up to date.")
    if summary.note:
        say(summary.note)
    for name in summary.rediscover:
        say(f'Many new photos of "{name}" fit no category: `tdi build --rediscover NAME` may find new ones.')


def report_news(workspace: Workspace) -> None:
    from tdi_core.sections.overall import latest_import

    if news := latest_import(workspace.results().of_all_groups()):
        say("\n".join([news.sentence, *(f"  {card.text}" for card in news.cards)]))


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
    rows = [("", "visitor photos", "official photos", "reviews", "group"), *state.counts]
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
