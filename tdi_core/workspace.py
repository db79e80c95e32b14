"""The Python API. Each method imports what it needs, so that no caller pays for the others."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from tdi_core.errors import InputError, WorkspaceError
from tdi_core.results.selection import Selection
from tdi_core.running.progress import Progress, silent

if TYPE_CHECKING:
    import pandas as pd
    from sqlite_utils import Database

    from tdi_core.build import BuildSummary
    from tdi_core.importing.scanning import Scan
    from tdi_core.importing.summary import Choice, ImportSummary
    from tdi_core.importing.taking_back import Loss
    from tdi_core.ingest.records import Source
    from tdi_core.photos.categories.curation import Curator
    from tdi_core.photos.retrieval.finder import Finder
    from tdi_core.photos.retrieval.training import RetrievalResult
    from tdi_core.results.results import Results
    from tdi_core.reviews.training import TrainingResult
    from tdi_core.settings import Settings
    from tdi_core.store.status import Status

PathLike = str | os.PathLike[str]


class Workspace:
    """One SQLite file: `path`, else $TDI_WORKSPACE, else tdi.db. The first import creates it."""

    def __init__(self, path: PathLike | None = None, *, read_only: bool = False) -> None:
        self.path = Path(path or os.environ.get("TDI_WORKSPACE") or "tdi.db").expanduser()
        self.read_only = read_only

    def import_files(
        self,
        *paths: PathLike,
        attraction: str | None = None,
        source: Source = "visitor",
        columns: Mapping[str, str | Sequence[str]] | None = None,
        group: str | None = None,
        choices: Mapping[str, Choice] | None = None,
        dry_run: bool = False,
        progress: Progress = silent,
    ) -> ImportSummary:
        """Add folders, zips, photos and tables. What cannot be read is listed in the summary."""
        from tdi_core.importing import running

        self._check_writable()
        given = running.checked_paths(paths)
        options = running.checked_options(attraction, source, columns, group, choices)
        if dry_run:
            return running.preview(self.path, running.glance(given, progress), options)
        with self._importing(create=True) as db:
            return running.run(db, self.path, given, options, progress)

    def scan(self, *paths: PathLike) -> list[Scan]:
        """Read files once, for any number of previews."""
        from tdi_core.importing import running

        return running.glance(running.checked_paths(paths))

    def preview(self, scans: Sequence[Scan], choices: Mapping[str, Choice] | None = None) -> ImportSummary:
        """What importing the scanned files would do."""
        from tdi_core.importing import running

        return running.preview(
            self.path, scans, running.checked_options(None, "visitor", None, None, choices)
        )

    def undo(self, import_id: int | None = None, *, dry_run: bool = False) -> Loss:
        """Take back an import, by default the latest. What another import also brought stays."""
        from tdi_core.importing.taking_back import undo

        with self.open() if dry_run else self._importing(wait=False) as db:
            return undo(db, self.path, import_id, dry_run)

    def download_review_photos(self, progress: Progress = silent) -> ImportSummary:
        """Fetch the photos that imported reviews link to."""
        from tdi_core.importing.storing import store_fetched
        from tdi_core.ingest.sources.links import download
        from tdi_core.store import imports

        with self._importing() as db:
            reviews, known = imports.reviews_with_photo_links(db), imports.known_links(db)
            photos = download(reviews, known_links=known, progress=progress)
            return store_fetched(db, photos, "The photos that reviews link to", {}, None)

    def fetch_commons(
        self,
        category: str,
        *,
        contact: str,
        attraction: str | None = None,
        limit: int = 500,
        progress: Progress = silent,
    ) -> ImportSummary:
        """Gather a Wikimedia Commons category's photos. `contact` is your e-mail address or web page."""
        from tdi_core.importing.storing import store_fetched
        from tdi_core.ingest.sources.commons import fetch
        from tdi_core.store import facts, imports

        with self._importing(create=True) as db:
            photos = fetch(
                category,
                contact=contact,
                salt=facts.get(db, "salt"),
                attraction=attraction,
                limit=limit,
                known_links=imports.known_links(db),
                progress=progress,
            )
            options = {"attraction": attraction, "limit": limit}
            return store_fetched(db, photos, category, options, "Wikimedia Commons")

    def build(
        self,
        until: Literal["categories"] | None = None,
        *,
        rediscover: Iterable[str] = (),
        cluster: str | None = None,
        progress: Progress = silent,
    ) -> BuildSummary:
        """Do what is out of date. `rediscover` names attractions whose categories are found afresh.

        `cluster` is the address of a Dask scheduler, whose workers then encode photos and read reviews.
        """
        from tdi_core.build import build
        from tdi_core.running.cluster import connect

        if until not in (None, "categories"):
            raise InputError(f'A build can stop only at "categories", not at "{until}".')
        with (
            self._changing(exclusive=True) as db,
            nullcontext() if cluster is None else connect(cluster) as workers,
        ):
            return build(db, until is None, rediscover, progress, workers)

    def status(self) -> Status:
        from tdi_core.store import status

        with self.open() as db:
            return status.read(db)

    def revision(self) -> str:
        """It changes whenever anything that can be read does."""
        from tdi_core.store import facts

        with self.open() as db:
            return facts.get(db, "revision")

    def export(self, table: str, selection: Selection | None = None) -> pd.DataFrame:
        """One of photos, reviews, categories, themes, topics, aspects and imports, by default of all."""
        from tdi_core import export

        results = self.results(selection)
        if not (selection and (selection.attraction or selection.group)):
            results = results.of_all_groups()
        return export.table(results, table)

    def results(self, selection: Selection | None = None) -> Results:
        """The one way to read: shares, comparisons, changes, findings, photos and quotes."""
        from tdi_core.results.dataset import Dataset
        from tdi_core.results.results import Results

        return Results(Dataset.current(str(self.path.resolve()), self.open), selection or Selection())

    def finder(self, progress: Progress = silent) -> Finder:
        """Classifies photos and searches. Keep it for many queries, and get a new one after a change."""
        from tdi_core.photos.retrieval.finder import Finder

        with self.open() as db:
            return Finder(db, progress)

    def related_words(self, word: str, progress: Progress = silent) -> list[str]:
        from tdi_core.reviews.related import related_words

        with self.open() as db:
            return related_words(db, word, progress)

    def report(self, attraction: str | None = None) -> str:
        """One self-contained HTML page about the destination or an attraction."""
        return self.document("html", Selection(attraction=attraction)).decode()

    def document(
        self,
        kind: str,
        selection: Selection | None = None,
        *against: Selection,
        pins: Sequence[str] = (),
        template: bytes | None = None,
    ) -> bytes:
        """A selection or a comparison as "html", "pptx" or "xlsx". `template` is a presentation of yours."""
        from tdi_core.report import render
        from tdi_core.sections import documents

        results = self.results(selection)
        return render(kind, documents.of(results.against(*against) if against else results, pins), template)

    def backup(self, file: PathLike) -> None:
        """Write a sound copy, even during an import or a build."""
        from tdi_core.store import backup

        with self.open() as db:
            backup.copy(db, self.path, Path(file).expanduser())

    @contextmanager
    def curate(self, attraction: str) -> Iterator[Curator]:
        """Edits made in the `with` block are saved together at its end."""
        from tdi_core.photos.categories.curation import Curator
        from tdi_core.store import attractions, database

        with self._changing() as db, database.writing(db):
            yield Curator(db, attractions.find(db, attraction))

    def rename(self, attraction: str, name: str) -> None:
        from tdi_core.store import attractions, database

        with self._changing() as db, database.writing(db):
            attractions.rename(db, attractions.find(db, attraction, exactly=True), name)

    def group(self, name: str, *members: str) -> None:
        """Move attractions to a group. They begin in "ours"."""
        from tdi_core.store import attractions, database

        with self._changing() as db, database.writing(db):
            group = attractions.group_name(db, name)
            for member in members:
                attractions.set_group(db, attractions.find(db, member, exactly=True), group)

    def merge(self, attraction: str, into: str) -> None:
        from tdi_core.importing.merging import merge
        from tdi_core.store import database

        with self._importing(wait=False) as db, database.exclusive(self.path), database.writing(db):
            merge(db, attraction, into)

    def unmerge(self, attraction: str) -> None:
        """Make an attraction that was merged into another its own again."""
        from tdi_core.importing.merging import unmerge
        from tdi_core.store import database

        with self._importing(wait=False) as db, database.exclusive(self.path), database.writing(db):
            unmerge(db, attraction)

    def remove(self, attraction: str, *, dry_run: bool = False) -> Loss:
        """Delete its photos, reviews, edits and results from the workspace. Source files stay."""
        from tdi_core.importing.taking_back import remove

        with self.open() if dry_run else self._importing(wait=False) as db:
            return remove(db, self.path, attraction, dry_run)

    def settings(self) -> Settings:
        from tdi_core import settings

        with self.open() as db:
            return settings.read(db)

    def configure(self, **changes: Any) -> None:
        """Change settings. Results follow with the next build."""
        from tdi_core import settings
        from tdi_core.store import database, facts

        checked = settings.checked(changes)
        with self._changing(create=True) as db, database.writing(db):
            facts.put(db, "settings", dataclasses.asdict(settings.read(db)) | checked)

    def train_sentiment(
        self, encoder: str | None = None, *, fine_tune: bool = False, progress: Progress = silent
    ) -> TrainingResult:
        """Learn from the rated reviews. The result is adopted only if it wins on held-back ones."""
        from tdi_core.reviews.reading import train

        with self._changing(exclusive=True) as db:
            return train(db, encoder, fine_tune, progress)

    def train_retrieval(self, progress: Progress = silent) -> RetrievalResult:
        """Fit the attention head for search. It is adopted only if it wins on held-back photos."""
        from tdi_core.photos.retrieval.training import train

        with self._changing(exclusive=True) as db:
            return train(db, progress)

    @contextmanager
    def open(self) -> Iterator[Database]:
        """The workspace as a sqlite-utils database that can only be read."""
        from tdi_core.store.database import connect

        with connect(self.path, reading=True) as db:
            db.execute("PRAGMA query_only = ON")
            yield db

    @contextmanager
    def _changing(self, *, create: bool = False, exclusive: bool = False) -> Iterator[Database]:
        from tdi_core.store import database

        self._check_writable()
        with (
            database.connect(self.path, create=create) as db,
            database.exclusive(self.path) if exclusive else nullcontext(),
        ):
            yield db

    @contextmanager
    def _importing(self, *, create: bool = False, wait: bool = True) -> Iterator[Database]:
        """One at a time. A build may run beside it."""
        from tdi_core.store import database

        with self._changing(create=create) as db, database.exclusive(self.path, "import", wait=wait):
            yield db

    def _check_writable(self) -> None:
        if self.read_only:
            raise WorkspaceError(
                "This workspace is shared read-only: make changes on the computer that holds it."
            )
