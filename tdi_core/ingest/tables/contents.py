"""What a table holds: its records, the columns that they came from, and any doubts."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tdi_core.ingest.dates import parse_date
from tdi_core.ingest.records import Note, PhotoDetails, Review, Skipped
from tdi_core.ingest.tables import doubts
from tdi_core.ingest.tables.columns import choose_columns, users_choice
from tdi_core.ingest.tables.details import read_details
from tdi_core.ingest.tables.platforms import table_platform
from tdi_core.ingest.tables.profiles import profiles
from tdi_core.ingest.tables.reviews import read_reviews
from tdi_core.ingest.tables.table import Table
from tdi_core.ingest.tables.values import Values

Columns = Mapping[str, Sequence[str]]
"""The headers of each field. In what a user chooses, none switches the field off."""


@dataclass(frozen=True)
class Contents:
    columns: dict[str, tuple[str, ...]]  # all that are used, and no others
    records: list[Review | PhotoDetails | Skipped] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    problem: Note | None = None  # why there are no records
    platform: str | None = None


def understand(table: Table, file: str, chosen: Columns, salt: str) -> Contents:
    """A review's attraction is empty where no column names it."""
    columns = profiles(table)
    fixed = users_choice(table, columns, chosen)
    days = (parse_date(name) for name in chosen.get("exported", ()) if re.fullmatch(r"\d{4}-\d\d-\d\d", name))
    if exported := next(days, None):
        fixed["exported"] = []
    choice = choose_columns(columns, fixed)
    headers = {name: tuple(column.header for column in used) for name, used in choice.items()}
    if problem := doubts.problem(columns, choice, fixed, file):
        return Contents(headers, problem=problem)

    values, platform = Values(table, headers, exported), table_platform(columns, file)
    records: list[Review | PhotoDetails | Skipped]
    if "file" in choice:
        records = list(read_details(values, file, salt))
    else:
        records = list(read_reviews(values, file, salt, platform))
        values.notes += doubts.notes(columns, choice, fixed)
        if values.columns.keys().isdisjoint({"text", "title", "rating"}):  # the ratings proved unreadable
            return Contents(values.columns, problem=values.notes[0])
    if "platform" in choice:
        named = {record.platform for record in records if isinstance(record, Review)}
        platform = named.pop() if len(named) == 1 else None
    records += [Skipped(file, why, row) for row, why in table.broken.items()]
    values.notes += doubts.left_out(records)
    return Contents(values.columns, records, values.notes, platform=platform)
