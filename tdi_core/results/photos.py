"""What visitors photograph."""

from itertools import combinations

import numpy as np
import pandas as pd

from tdi_core.results import statistics
from tdi_core.results.view import View
from tdi_core.store.categories import UNASSIGNED
from tdi_core.store.descriptions import SEPARATOR
from tdi_core.vectors import flatten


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


def likeness_map(theme_shares: pd.DataFrame) -> pd.DataFrame:
    """Attractions placed so that similar theme profiles lie close: PCA of the shares' square roots."""
    profiles = theme_shares.pivot(index="attraction", columns="label", values="share")
    x, y = flatten(np.sqrt(profiles.to_numpy()))
    size = theme_shares.groupby("attraction").total.first()
    return pd.DataFrame({"name": profiles.index, "x": x, "y": y, "photos": size.to_numpy()})
