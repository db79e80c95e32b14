"""What visitors photograph."""

from itertools import combinations

import numpy as np
import pandas as pd

from tdi_core.insights import statistics
from tdi_core.insights.view import UNASSIGNED, View
from tdi_core.store.columns import among, derived
from tdi_core.store.descriptions import SEPARATOR
from tdi_core.vectors import flatten


def category_shares(photos: pd.DataFrame) -> pd.DataFrame:
    """Of one attraction: the largest first, and the photos in no category last."""
    table = statistics.shares(photos, photos.category)
    table = table.assign(last=table.label == UNASSIGNED).sort_values(
        ["last", "count"], ascending=[True, False]
    )
    return table.drop(columns="last").reset_index(drop=True)


def overall_shares(items: pd.DataFrame, labels: pd.Series) -> pd.DataFrame:
    table = statistics.shares(items[["visitor"]].assign(all=0), labels, "all").drop(columns="all")
    return table.sort_values("count", ascending=False, kind="stable").reset_index(drop=True)


def cover(view: View, count: int) -> pd.DataFrame:
    """Photos that show a place's character: each category's best in turn, the largest category first."""
    photos = view.photos if len(view.photos) else view.official
    category = photos.category.array
    order = category.codes.argsort(kind="stable")
    turn = np.empty(len(order), int)
    turn[order] = np.arange(len(order)) - np.searchsorted(category.codes[order], category.codes[order])
    size = np.bincount(category.codes)[category.codes]
    return photos.iloc[np.lexsort([-size, turn + (category == UNASSIGNED) * count])[:count]]


def needs_rediscovery(photos: pd.DataFrame) -> bool:
    """Whether so many later photos fit no category that they probably hold a new one."""
    strays = (photos.late & photos.category_id.isna() & ~photos.moved).sum()
    return bool(strays >= 10 and strays >= 0.2 * photos.late.sum())


def with_theme(view: View, photos: pd.DataFrame, theme: str, most: int | None = None) -> pd.DataFrame:
    """Those whose main theme it is come first."""
    rows = np.flatnonzero(among(photos.index, view.themes.index[view.themes == theme]))
    is_main = derived(photos.themes.iloc[rows], lambda themes: themes.str.startswith(theme)).to_numpy(bool)
    return photos.iloc[np.concatenate([rows[is_main], rows[~is_main]])[:most]]


def by_topic_fit(view: View) -> pd.DataFrame:
    """Visitors' photos that have a topic, the most typical first, with only what showing them takes."""
    photos = view.photos[["hash", "annotations", "attraction", "visitor", "topic", "topic_fit"]]
    return photos.dropna(subset="topic").sort_values("topic_fit", ascending=False, kind="stable")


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
