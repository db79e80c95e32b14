"""An import from end to end, and its preview."""

import contextlib
import os
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from sqlite_utils import Database

from tdi_core.errors import InputError
from tdi_core.importing import storing
from tdi_core.importing.planning import Plan
from tdi_core.importing.scanning import Scan, scan
from tdi_core.importing.summary import Choice, ImportSummary, Options
from tdi_core.ingest.records import Source
from tdi_core.ingest.tables.columns import check_fields
from tdi_core.running.progress import Progress, silent
from tdi_core.store import database, facts, imports


def checked_paths(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    given = [Path(path).expanduser() for path in paths]
    for path in given:
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises where a parent is closed to us)
            raise InputError(f"There is no file or folder at {path}.")
    return given


def checked_options(
    attraction: str | None,
    source: Source,
    columns: Mapping[str, str | Sequence[str]] | None,
    group: str | None,
    choices: Mapping[str, Choice] | None,
) -> Options:
    if source not in ("visitor", "official"):
        raise InputError(f'The source must be "visitor" or "official", not "{source}".')
    headers = {
        field: list(filter(None, [given] if isinstance(given, str) else given))
        for field, given in (columns or {}).items()
    }
    check_fields([*headers, *(field for choice in (choices or {}).values() for field in choice.columns)])
    return Options((attraction or "").strip() or None, source, headers, group, choices or {})


def glance(paths: Sequence[Path], progress: Progress = silent) -> list[Scan]:
    """For any number of previews."""
    return scan(paths, (), None, progress)


def preview(workspace: Path, scans: Sequence[Scan], options: Options) -> ImportSummary:
    exists = workspace.exists()
    opened = database.connect(workspace, reading=True) if exists else contextlib.closing(database.empty())
    with opened as db:
        plan = Plan(db, scans, options, facts.get(db, "salt") if exists else "")
    return plan.counted(plan.photos.changes(), plan.reviews.changes())


def run(
    db: Database, workspace: Path, paths: Sequence[Path], options: Options, progress: Progress
) -> ImportSummary:
    scans = scan(paths, imports.known_hashes(db), partial(imports.put_images, db), progress)
    return storing.store(db, workspace, Plan(db, scans, options, facts.get(db, "salt")), progress)
