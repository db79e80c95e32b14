"""The command line. Results go to standard output; progress and messages go to standard error."""

import json
import sys
from dataclasses import asdict
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from tdi_core import InputError, Selection, TdiError, Workspace, bundle, terminal, whole_files
from tdi_core.dashboard.serve import serve as serve_dashboard
from tdi_core.running import process
from tdi_core.selection_options import selecting
from tdi_core.terminal import say

if TYPE_CHECKING:
    from tdi_core.importing.taking_back import Loss

app = typer.Typer(
    add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)
fetch = typer.Typer(no_args_is_help=True, help="Gather openly licensed photos.")
train = typer.Typer(
    no_args_is_help=True, help="Fit a model to this workspace; it is adopted only if it wins."
)
app.add_typer(fetch, name="fetch")
app.add_typer(train, name="train")


class Source(StrEnum):
    visitor = "visitor"
    official = "official"


class Stop(StrEnum):
    categories = "categories"


def _remember(context: typer.Context, path: Path | None) -> None:
    """--workspace may stand before or after the command."""
    if path:
        context.meta["workspace"] = path


File = Annotated[
    Path | None,
    Option("--workspace", "-w", metavar="FILE", callback=_remember, help="Else $TDI_WORKSPACE, else tdi.db."),
]
Json = Annotated[bool, Option("--json", help="One JSON object a line.")]
Port = Annotated[int | None, Option(min=1, max=65535, help="Else 8501, or the next free one.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask.")]
Attraction = Annotated[str | None, Option(metavar="NAME")]


def _workspace(context: typer.Context) -> Workspace:
    return Workspace(context.meta.get("workspace"))


def _confirmed(loss: "Loss") -> "Loss":
    typer.confirm(terminal.printable(f"{loss.describe()} Go on?"), abort=True, err=True)
    return loss


def _write(context: typer.Context, file: Path, content: bytes) -> None:
    if file.exists() and file.samefile(_workspace(context).path):
        raise InputError(f"{file} is the workspace itself: give another name.")
    whole_files.write(file, content)
    say(f"Wrote {file}.")


@app.callback()
def options(workspace: File = None) -> None:
    """What visitors photograph and say at your attractions."""


@app.command()
def demo(
    context: typer.Context,
    paths: Annotated[list[Path] | None, Argument()] = None,
    port: Port = None,
    workspace: File = None,
) -> None:
    """Import, build and serve in one step. Without a path: your own data, or else the bundled sample."""
    chosen, is_named = _workspace(context), "workspace" in context.meta
    if not paths and chosen.path.exists() and chosen.status().has_own_data:
        say(f"Opening your workspace, {chosen.path}. Its Data page leads to the sample.")
        return serve_dashboard(chosen.path, port)
    served = chosen.path
    if not paths and not is_named:
        chosen = Workspace(bundle.sample_workspace())
    with terminal.progress_bars() as progress:
        if paths or not (chosen.path.exists() and chosen.status().synthetic):
            terminal.report_import(chosen.import_files(*(paths or bundle.SAMPLE_FILES), progress=progress))
        terminal.report_build(chosen.build(progress=progress))
    return serve_dashboard(served, port, sample_first=served != chosen.path)


@app.command("import")
def import_(
    context: typer.Context,
    paths: list[Path],
    attraction: Attraction = None,
    source: Source = Source.visitor,
    column: Annotated[
        list[str] | None, Option(metavar="FIELD=HEADER", help="Which column holds a field.")
    ] = None,
    group: Annotated[str | None, Option(metavar="NAME", help="Such as a rival destination.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Show what would happen, and store nothing.")] = False,
    download_photos: Annotated[
        bool, Option("--download-photos", help="Fetch the photos that reviews link to.")
    ] = False,
    workspace: File = None,
) -> None:
    """Add folders, zips, photos and review files."""
    if wrong := [pair for pair in column or [] if "=" not in pair]:
        raise InputError(f'Write --column as FIELD=HEADER, such as text=Comment, not "{wrong[0]}".')
    process.tune_for_long_work()
    process.import_sqlite_utils_without_pandas()
    columns: dict[str, list[str]] = {}
    for field, _, header in (pair.partition("=") for pair in column or []):
        columns.setdefault(field.strip().lower(), []).append(header)
    chosen = _workspace(context)
    with terminal.progress_bars() as progress:
        summary = chosen.import_files(
            *paths,
            attraction=attraction,
            source=source.value,
            columns=columns,
            group=group,
            dry_run=dry_run,
            progress=progress,
        )
        if download_photos and not dry_run:
            summary += chosen.download_review_photos(progress)
    terminal.report_import(summary, stored=not dry_run)


@app.command()
def undo(
    context: typer.Context,
    import_id: Annotated[int | None, Argument(metavar="[ID]", help="See `tdi export imports`.")] = None,
    yes: Yes = False,
    workspace: File = None,
) -> None:
    """Take back an import, by default the latest. What another import also brought stays."""
    process.tune_for_long_work()
    chosen = _workspace(context)
    if not yes:
        import_id = _confirmed(chosen.undo(import_id, dry_run=True)).import_id
    say(f"{chosen.undo(import_id).describe(done=True)} Run `tdi build` to bring the results up to date.")


@app.command("group")
def group_(context: typer.Context, name: str, attractions: list[str], workspace: File = None) -> None:
    """Move attractions to a group, such as a rival destination. The default one is "ours"."""
    _workspace(context).group(name, *attractions)
    say(f'Moved to the group "{name}".')


@app.command()
def build(
    context: typer.Context,
    until: Annotated[Stop | None, Option(help="Stop once the photo categories are named.")] = None,
    rediscover: Annotated[
        list[str] | None, Option(metavar="NAME", help="Find this attraction's categories afresh.")
    ] = None,
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS", help="A Dask scheduler, whose workers do the encoding.")
    ] = None,
    workspace: File = None,
) -> None:
    """Bring results up to date, doing only what changed."""
    process.tune_for_long_work()
    with terminal.progress_bars() as progress:
        summary = _workspace(context).build(
            until.value if until else None, rediscover=rediscover or (), cluster=cluster, progress=progress
        )
    terminal.report_build(summary)
    if "reviews" in summary.done:
        terminal.report_news(_workspace(context))


@app.command()
def serve(
    context: typer.Context,
    port: Port = None,
    host: Annotated[str | None, Option(help="Any address but loopback implies --share.")] = None,
    share: Annotated[bool, Option("--share", help="Read-only and behind a key; prints the link.")] = False,
    new_key: Annotated[bool, Option("--new-key", help="Share with a new key, ending old links.")] = False,
    workspace: File = None,
) -> None:
    """Open the dashboard."""
    serve_dashboard(_workspace(context).path, port, host, share=share, new_key=new_key)


@app.command()
def classify(
    context: typer.Context, photos: list[str], as_json: Json = False, workspace: File = None
) -> None:
    """Say which attraction and category each photo shows."""
    with terminal.progress_bars() as progress:
        finder = _workspace(context).finder(progress)
        for photo, result in terminal.each_readable(photos, finder.classify):
            print(
                json.dumps({"file": photo} | result.summary())
                if as_json
                else terminal.classification(photo, result)
            )


@app.command()
def search(
    context: typer.Context,
    text: Annotated[str | None, Argument()] = None,
    photo: Annotated[list[str] | None, Option(metavar="FILE")] = None,
    top: Annotated[int, Option(min=1)] = 10,
    attraction: list[str] | None = None,
    category: list[str] | None = None,
    daylight: list[str] | None = None,
    source: list[str] | None = None,
    licence: list[str] | None = None,
    as_json: Json = False,
    workspace: File = None,
) -> None:
    """Find photos in words or by example."""
    if not text and not photo:
        raise InputError("Give some words to search for, or --photo FILE.")
    given = {
        "attraction": attraction,
        "category": category,
        "daylight": daylight,
        "source": source,
        "licence": licence,
    }
    filters: dict[str, Any] = {name: values for name, values in given.items() if values}
    with terminal.progress_bars() as progress:
        finder = _workspace(context).finder(progress)
        in_words = [(text, finder.search(text, top=top, **filters))] if text else []
        by_photo = terminal.each_readable(
            photo or [], lambda file: finder.search(photo=file, top=top, **filters)
        )
        for query, hits in chain(in_words, by_photo):
            results = [
                {key: value for key, value in asdict(hit).items() if key != "photo_id"} for hit in hits
            ]
            print(json.dumps({"query": query, "results": results}) if as_json else terminal.hits(query, hits))


@app.command()
@selecting
def export(
    context: typer.Context,
    table: str,
    selection: Selection,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Else standard output.")
    ] = None,
    workspace: File = None,
) -> None:
    """Write photos, reviews, categories, themes, topics, aspects or imports as CSV."""
    from tdi_core.export import to_csv

    content = to_csv(_workspace(context).export(table, selection)).encode()
    if output:
        _write(context, output, content)
    else:
        sys.stdout.buffer.write(content)


@app.command()
@selecting
def findings(
    context: typer.Context, selection: Selection, as_json: Json = False, workspace: File = None
) -> None:
    """Say what stands out and what has changed, the weightiest first."""
    results = _workspace(context).results(selection)
    say(f"{results.name}: {results.covers}. {results.left_out}".strip())
    for finding in results.findings:
        fields = {"kind": finding.kind, "attraction": finding.attraction, "text": finding.text}
        print(json.dumps(fields) if as_json else terminal.printable(finding.text))
    if not results.findings:
        say("Nothing stands out clearly.")


@app.command()
@selecting
def report(
    context: typer.Context,
    file: Path,
    selection: Selection,
    template: Annotated[Path | None, Option(metavar="FILE", help="Your own .pptx, for its look.")] = None,
    workspace: File = None,
) -> None:
    """Write a report: .html, .pptx or .xlsx."""
    kind = {".htm": "html", ".html": "html", ".pptx": "pptx", ".xlsx": "xlsx"}.get(file.suffix.lower())
    if not kind:
        raise InputError("Give the report a name that ends in .html, .pptx or .xlsx.")
    if template and file.exists() and file.samefile(template):
        raise InputError(f"{file} is the template itself: give the report another name.")
    content = _workspace(context).document(
        kind, selection, template=template.read_bytes() if template else None
    )
    _write(context, file, content)


@app.command()
def backup(context: typer.Context, file: Path, workspace: File = None) -> None:
    """Write a sound copy of the workspace, even during an import or a build."""
    _workspace(context).backup(file)
    say(f"Wrote {file}.")


@app.command()
def status(context: typer.Context, workspace: File = None) -> None:
    """Show what the workspace holds, what waits for a build and what was skipped."""
    process.import_sqlite_utils_without_pandas()
    print(terminal.status(_workspace(context).status()))


@app.command()
def remove(
    context: typer.Context,
    attraction: str,
    yes: Yes = False,
    workspace: File = None,
) -> None:
    """Delete an attraction from the workspace, with all that was computed from it."""
    chosen = _workspace(context)
    if not yes:
        _confirmed(chosen.remove(attraction, dry_run=True))
    say(f"{chosen.remove(attraction).describe(done=True)} Run `tdi build` to bring the results up to date.")


@app.command()
def settings(
    context: typer.Context,
    name: Annotated[str | None, Argument()] = None,
    value: Annotated[str | None, Argument(help='"" restores the default.')] = None,
    workspace: File = None,
) -> None:
    """Show the settings, or change one."""
    chosen = _workspace(context)
    if name and value is not None:
        chosen.configure(**{name.replace("-", "_"): value})
    for key, current in asdict(chosen.settings()).items():
        print(f"{key.replace('_', '-')}: {json.dumps(current, ensure_ascii=False)}")


@fetch.command()
def commons(
    context: typer.Context,
    category: str,
    contact: Annotated[
        str, Option(metavar="ADDRESS", help="Your e-mail address or web page, for Wikimedia.")
    ],
    attraction: Attraction = None,
    limit: Annotated[int, Option(min=1)] = 500,
    workspace: File = None,
) -> None:
    """A category of Wikimedia Commons. Run it again to resume."""
    with terminal.progress_bars() as progress:
        summary = _workspace(context).fetch_commons(
            category, contact=contact, attraction=attraction, limit=limit, progress=progress
        )
    terminal.report_import(summary)


@train.command()
def sentiment(
    context: typer.Context,
    encoder: Annotated[
        str | None, Option(metavar="NAME", help="Such as veroman/TourBERT; else the review encoder.")
    ] = None,
    fine_tune: Annotated[bool, Option("--fine-tune", help="Train the whole encoder too (slow).")] = False,
    workspace: File = None,
) -> None:
    """A sentiment head, on the rated reviews."""
    with terminal.progress_bars() as progress:
        result = _workspace(context).train_sentiment(encoder, fine_tune=fine_tune, progress=progress)
    heads = {"shipped": result.shipped, "in use": result.current, "trained": result.trained}
    print(
        terminal.scores(
            {name: asdict(scores) for name, scores in heads.items() if scores},
            result.sizes[2],
            result.adopted,
        )
    )
    if result.adopted:
        say("Run `tdi build` to read the reviews with it.")


@train.command()
def retrieval(context: typer.Context, workspace: File = None) -> None:
    """The attention head for search and recognition, on the photos."""
    with terminal.progress_bars() as progress:
        result = _workspace(context).train_retrieval(progress)
    print(
        terminal.scores(
            {"plain top-1": result.plain, "trained top-1": result.trained}, result.held_back, result.adopted
        )
    )


def main() -> None:
    process.exit_quickly()
    try:
        with terminal.checked_output():
            app()
    except TdiError as error:
        sys.exit(terminal.printable(str(error)))
    except OSError as error:
        sys.exit(f"Cannot use {error.filename or 'the output'}: {error.strerror or error}.")
