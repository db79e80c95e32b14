"""What each image shows: daylight, themes, annotations and topic."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from sqlite_utils import Database

from tdi_core.store.database import insert

if TYPE_CHECKING:
    import pandas as pd

SEPARATOR = "; "


def given_annotations(db: Database) -> dict[str, list[str]]:
    return {key: json.loads(phrases) for key, phrases in db.execute("SELECT * FROM given_annotations")}


def hashes(db: Database) -> list[str]:
    return [row[0] for row in db.execute("SELECT hash FROM descriptions ORDER BY hash")]


def put(db: Database, descriptions: pd.DataFrame, topics: pd.DataFrame | None) -> None:
    """New `topics` replace everything. Without any, the descriptions are added to those there are."""
    if topics is not None:
        db.execute("DELETE FROM descriptions")
        db.execute("DELETE FROM topics")
        insert(db, "topics", topics)
    insert(db, "descriptions", descriptions)


def fallback_note(info: dict[str, str]) -> str | None:
    """From the stored model's info: what to tell the user if topics did not get their encoder."""
    if info.get("used") == info.get("wanted"):
        return None
    if problem := info.get("problem"):
        return f"{problem} Topics use {info['used']} until a build succeeds with it."
    return f"{info['wanted']} could not be had, so topics use {info['used']}. Later builds try again."
