"""Bring one attraction's categories up to date."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from sqlite_utils import Database

from tdi_core.photos.appearance import copy_groups
from tdi_core.photos.categories import clusters, siamese
from tdi_core.photos.categories.clusters import NOISE
from tdi_core.photos.categories.discovery import discover, example_ranks
from tdi_core.photos.categories.references import Labeller, fit_labeller, match
from tdi_core.store import categories, models
from tdi_core.store.models import Model
from tdi_core.vectors import nearest, one_thread

SAMPLE = 2000  # a larger attraction's categories are found on this many photos, and the rest join them


@dataclass(frozen=True)
class CategoryUpdate:
    attraction_id: int
    placements: pd.DataFrame  # a negative category id stands for a new category
    unnamed: dict[int, list[str]]  # the hashes of the categories that need a name, the best examples first
    taken: set[str]  # the names of those that do not
    model: Model

    def publish(self, db: Database, names: dict[int, str]) -> None:
        categories.put(db, self.attraction_id, self.placements, names)
        models.put(db, categories.model_name(self.attraction_id), self.model, self.attraction_id)


def inputs(photos: pd.DataFrame, encoder: str) -> str:
    return models.digest(encoder, photos.index.tolist(), photos.source.tolist())


@one_thread()
def update(
    photos: pd.DataFrame,
    existing: pd.DataFrame,
    before: Model | None,
    encoder: str,
    vectors: np.ndarray,
    appearances: np.ndarray,
    *,
    rediscover: bool = False,
) -> CategoryUpdate:
    """From `store.categories.placed` and `table`. New photos join what exists unless asked otherwise."""
    attraction_id, digest = int(photos.attraction_id.iloc[0]), inputs(photos, encoder)
    photos = photos.assign(copy_of=_originals(photos, appearances), category_id=photos.computed)
    vectors, rows = vectors[photos.copy_of.isna()], photos[photos.copy_of.isna()].copy()
    known = existing[existing.curated]

    too_few_before = before is not None and before.info["discovered_on"] < clusters.FEWEST_PHOTOS
    if rediscover or too_few_before or not rows.filed_under.notna().any():
        free = ~(rows.moved | rows.filed_under.isin(known.index)).to_numpy()
        room = max(clusters.MOST_GROUPS - rows.filed_under[~free].nunique(), 2)
        labeller, discovered_on = _discover(rows, vectors, free, room), len(rows)
    else:
        free = np.zeros(len(rows), bool)
        discovered_on = before.info["discovered_on"] if before else len(rows)
        rows["late"] |= ~rows.placed
        same_encoder = before is not None and before.info["encoder"] == encoder
        labeller = stored_labeller(before) if before and same_encoder else _refit(rows, vectors)
    _join(rows, vectors, labeller)
    _rank(rows, vectors)
    fresh = rows[free & ~rows.category_id.isin(known.index)].sort_values("rank", kind="stable")
    unnamed = {key: group.hash.tolist() for key, group in fresh.groupby("category_id", sort=False)}

    placements = rows.loc[photos.copy_of.fillna(photos.index.to_series())].set_axis(photos.index)
    info = {"encoder": encoder, "discovered_on": discovered_on, "threshold": labeller.threshold}
    model = Model(digest, info | {"validation": labeller.validation}, labeller.head)
    return CategoryUpdate(
        attraction_id, placements.assign(copy_of=photos.copy_of), unnamed, set(known.name), model
    )


def stored_labeller(model: Model) -> Labeller:
    return Labeller(model.arrays, model.info["threshold"], model.info["validation"])


def _originals(photos: pd.DataFrame, appearances: np.ndarray) -> pd.Series:
    """For each copy, the photo that counts in its place: the one that did before, else the largest."""
    ranked = photos.assign(
        group=copy_groups(appearances),
        counted=photos.placed & photos.copy_of.isna(),
        pixels=photos.width * photos.height,
        original=photos.index,
    ).sort_values(["counted", "pixels"], ascending=False, kind="stable")
    original = ranked.groupby(["group", "source"]).original.transform("first").reindex(photos.index)
    return original.astype("Int64").where(original != photos.index)


def _sample(chosen: np.ndarray) -> np.ndarray:
    """Photos are in hash order, so the first ones are a fair sample."""
    return chosen & (chosen.cumsum() <= SAMPLE)


def _discover(rows: pd.DataFrame, vectors: np.ndarray, free: np.ndarray, room: int) -> Labeller:
    """Regroup the `free` photos. A group that mostly matches an old category keeps its id."""
    if not free.any():
        return _refit(rows, vectors)
    sample = _sample(free)
    found = discover(vectors[sample], room)
    ids = {label: -1 - label for label in range(found.labels.max() + 1)}
    overlap = pd.crosstab(found.labels, rows.computed[sample].to_numpy(float, na_value=np.nan)).drop(
        NOISE, errors="ignore"
    )
    for row, column in zip(*linear_sum_assignment(-overlap.to_numpy()), strict=True):
        if overlap.iat[row, column] > overlap.iloc[:, column].sum() / 2:
            ids[overlap.index[row]] = int(overlap.columns[column])
    rows.loc[free, ["category_id", "filed_under"]] = pd.NA
    for column in ("category_id", "filed_under"):
        rows.loc[sample, column] = pd.Series(found.labels).map(ids).astype("Int64").array
    rows["placed"], rows["late"] = sample | ~free, False
    if not free.all():  # the head and the map must know the curated categories too
        return _refit(rows, vectors)
    rows[["x", "y"]] = np.nan
    rows.loc[sample, ["x", "y"]] = found.layout
    return found.labeller


def _refit(rows: pd.DataFrame, vectors: np.ndarray) -> Labeller:
    """A new head and map for categories that stay as they are."""
    sample = _sample(rows.placed.to_numpy())
    labels = pd.factorize(rows.filed_under[sample])[0]
    rows[["x", "y"]] = np.nan
    rows.loc[sample, ["x", "y"]] = clusters.lay_out(vectors[sample])
    return fit_labeller(vectors[sample], labels, labels != NOISE)


def _join(rows: pd.DataFrame, vectors: np.ndarray, labeller: Labeller) -> None:
    """File the photos that have no place yet, put them on the map, and say how well every photo fits."""
    mapped = _sample(rows.x.notna().to_numpy())
    if (unmapped := rows.x.isna().to_numpy()).any():
        neighbours = rows.loc[mapped, ["x", "y"]].to_numpy()[
            nearest(vectors[unmapped], vectors[mapped], 2)[0]
        ]
        rows.loc[unmapped, ["x", "y"]] = 0.8 * neighbours[:, 0] + 0.2 * neighbours[:, -1]
    filed = rows.filed_under.notna().to_numpy()
    references = _sample(filed) | (filed & rows.moved.to_numpy())
    rows["fit"] = 0.0
    if references.any():
        points = siamese.project(vectors, labeller.head)
        found = match(points, points[references], rows.filed_under[references].to_numpy(int), known=True)
        joining = ~rows.placed.to_numpy() & (found.distance <= labeller.threshold)
        for column in ("category_id", "filed_under"):
            rows.loc[joining, column] = found.label[joining]
        agrees = (rows.filed_under == found.label).to_numpy(bool, na_value=False)
        rows["fit"] = np.where(
            agrees, np.minimum(found.margin, labeller.threshold - found.distance), -found.margin
        )


def _rank(rows: pd.DataFrame, vectors: np.ndarray) -> None:
    ranks = np.zeros(len(rows))
    for members in rows.groupby("filed_under", dropna=False).indices.values():
        ranks[members] = example_ranks(vectors[members])
    rows["rank"] = ranks
