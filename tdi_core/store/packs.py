"""The tables of `store.flat`, kept in the workspace by column, which reads forty times faster than rows.

A trigger deletes a pack in the transaction that changes its rows, so none is ever stale or outlives removed
data. Until the next build makes it again, readers work it out from the rows.
"""

from __future__ import annotations

import io
from typing import TYPE_CHECKING

from sqlite_utils import Database

from tdi_core.store.database import writing

if TYPE_CHECKING:
    import pandas as pd

NAMES = ("photos", "reviews", "opinions", "feelings")


def get(db: Database, name: str) -> pd.DataFrame:
    import pandas as pd

    from tdi_core.store import flat

    for (arrow,) in db.execute("SELECT arrow FROM packs WHERE name = ?", [name]):
        return pd.read_feather(io.BytesIO(arrow))
    return getattr(flat, name)(db)


def refresh(db: Database) -> None:
    """Make the packs that are missing."""
    for name in sorted(set(NAMES) - {row[0] for row in db.execute("SELECT name FROM packs")}):
        with writing(db, visible=False):
            get(db, name).to_feather(arrow := io.BytesIO())
            db.execute("INSERT OR REPLACE INTO packs VALUES (?, ?)", [name, arrow.getbuffer()])
