"""What visitors photograph."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from tdi_core.results import statistics
from tdi_core.results.view import View
from tdi_core.store.categories import UNASSIGNED
from tdi_core.store.descriptions import SEPARATOR
from tdi_core.vectors import flatten

MOST_MAPPED = 14


def overall_shares(items: pd.DataFrame, labels: pd.Series) -> pd.DataFrame:
    """The largest first, and the photos in no category last."""
    table = statistics.shares(items, labels, None)
    return table.iloc[np.lexsort([-table["count"], table.label == UNASSIGNED])].reset_index(drop=True)


def cover(view: View, count: int) -> pd.Index:
    """Photos that show a place's character: each category's best in turn, the largest category first."""
    photos = view.photos if len(view.photos) else view.official
    category = photos.category.array
    order = category.codes.argsort(kind="stable")
    turn = np.empty(len(order), int)
    turn[order] = np.arange(len(order)) - np.searchsorted(category.codes[order], category.codes[order])
    size = np.bincount(category.codes)[category.codes]
    return photos.index[np.lexsort([-size, turn + (category == UNASSIGNED) * count])[:count]]


def theme_pairs(view: View) -> pd.DataFrame:
    """Themes that share a photo: label, count and share of visitors' photos."""
    joined = view.described.themes
    pairs = pd.DataFrame(
        [
            (code, f"{first} + {second}")
            for code in joined.cat.codes.unique()
            for first, second in combinations(sorted(joined.cat.categories[code].split(SEPARATOR)), 2)
        ],
        columns=["code", "pair"],
    ).astype({"code": int, "pair": "category"})
    labels = joined.cat.codes.to_frame("code").join(pairs.set_index("code"), "code", how="inner").pair
    return overall_shares(view.described, labels)


def likeness_map(theme_shares: pd.DataFrame, chosen: Sequence[str]) -> pd.DataFrame:
    """Some attractions and those most like them, by PCA of their theme shares' square roots."""
    known = theme_shares[theme_shares.enough]
    profiles = np.sqrt(known.pivot(index="attraction", columns="label", values="share"))
    own = profiles[profiles.index.isin(chosen)].to_numpy()
    if not len(own):
        return pd.DataFrame()
    distances = np.linalg.norm(profiles.to_numpy()[:, None] - own, axis=2).min(1)
    profiles = profiles.iloc[distances.argsort(kind="stable")[:MOST_MAPPED]]
    x, y = flatten(profiles.to_numpy())
    size = known.groupby("attraction").total.first()[profiles.index]
    return pd.DataFrame({"name": profiles.index, "x": x, "y": y, "photos": size.to_numpy()})
