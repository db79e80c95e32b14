"""Run the stages that are out of date, then publish all their results in one transaction."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain

from sqlite_utils import Database

from tdi_core import settings
from tdi_core.photos.stages import PhotoStages
from tdi_core.reviews import reading
from tdi_core.running.cluster import Cluster
from tdi_core.running.progress import Progress
from tdi_core.store import attractions, categories, descriptions, models, packs
from tdi_core.store.database import writing


@dataclass
class BuildSummary:
    done: list[str] = field(default_factory=list)  # the stages that ran; none when all was up to date
    note: str | None = None
    rediscover: list[str] = field(default_factory=list)  # attractions where many new photos fit nowhere


def build(
    db: Database, complete: bool, rediscover: Iterable[str], progress: Progress, cluster: Cluster | None
) -> BuildSummary:
    """Vectors and review readings are saved as they come, so an interrupted build loses only quick work."""
    chosen, afresh = settings.read(db), {attractions.find(db, name) for name in rediscover}
    results = PhotoStages(db, chosen, afresh, progress, cluster).run(complete)
    if complete and (reviews := reading.read_unread(db, chosen, progress, cluster)):
        results["reviews"] = [reviews]
    summary = BuildSummary([name for name, steps in results.items() if steps])
    if summary.done:
        with writing(db):
            for publish in chain(*results.values()):
                publish(db)
        names = attractions.names(db)
        by_attraction = categories.placed(db).groupby("attraction_id")
        summary.rediscover = [
            names[key] for key, photos in by_attraction if categories.needs_rediscovery(photos)
        ]
    packs.refresh(db)
    if complete:
        summary.note = descriptions.fallback_note(models.info(db, models.DESCRIPTIONS))
    return summary
