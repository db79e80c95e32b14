"""A workspace keeps to the revision of a hub model that it first used, on whatever computer."""

from dataclasses import replace

from sqlite_utils import Database

from tdi_core import settings
from tdi_core.encoders import hub
from tdi_core.store import facts
from tdi_core.store.database import writing

FACT = "pinned_models"


def recorded(db: Database, name: str) -> str:
    """The name with its revision, if the workspace has used it."""
    return facts.get(db, FACT, {}).get(name, name)


def pin(db: Database, name: str, *, optional: bool = False) -> str:
    """The name with its revision. On first use the model is downloaded, and its revision recorded."""
    before = recorded(db, name)
    pinned = hub.pin(before, optional=optional)
    if pinned != before:
        with writing(db, visible=False):
            facts.put(db, FACT, facts.get(db, FACT, {}) | {name: pinned})
    return pinned


def with_photo_encoders_pinned(db: Database, chosen: settings.Settings) -> settings.Settings:
    photo, annotation = (f"{pin(db, spec.name)}@{spec.size}" for spec in (chosen.photo, chosen.annotation))
    return replace(chosen, photo_encoder=photo, annotation_encoder=annotation)
