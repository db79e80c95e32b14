"""What visitors photograph."""

import numpy as np
import pandas as pd

from tdi_core.insights import statistics
from tdi_core.insights.view import UNASSIGNED, View
from tdi_core.vectors import flatten


def category_shares(photos: pd.DataFrame) -> pd.DataFrame:
    """Of one attraction: the largest first, and the photos in no category last."""
    table = statistics.shares(photos, photos.category)
    table = table.assign(last=table.label == UNASSIGNED).sort_values(
        ["last", "count"], ascending=[True, False]
    )
    return table.drop(columns="last").reset_index(drop=True)


def overall_shares(items: pd.DataFrame, labels: pd.Series) -> pd.DataFrame:
    table = statistics.shares(items.assign(all=""), labels, "all").drop(columns="all")
    return table.sort_values("count", ascending=False, kind="stable").reset_index(drop=True)


def cover(view: View, count: int) -> pd.DataFrame:
    """Photos that show a place's character: each category's best in turn, the largest category first."""
    photos = view.photos if len(view.photos) else view.official
    size = photos.category.map(photos.category.value_counts())
    turn = photos.groupby("category").cumcount() + (photos.category == UNASSIGNED) * count
    return photos.iloc[np.lexsort([-size.to_numpy(), turn.to_numpy()])[:count]]


def needs_rediscovery(photos: pd.DataFrame) -> bool:
    """Whether so many later photos fit no category that they probably hold a new one."""
    strays = (photos.late & photos.category_id.isna() & ~photos.moved).sum()
    return bool(strays >= 10 and strays >= 0.2 * photos.late.sum())


def with_theme(view: View, photos: pd.DataFrame, theme: str) -> pd.DataFrame:
    """Those whose main theme it is come first."""
    found = photos[photos.index.isin(view.themes.index[view.themes == theme])]
    return found.iloc[(~found.themes.str.startswith(theme)).to_numpy().argsort(kind="stable")]


def theme_pairs(view: View) -> pd.DataFrame:
    """Themes that share a photo: label, count and share of visitors' photos."""
    themes = view.themes[view.themes.index.isin(view.described.index)].rename("theme").rename_axis("id")
    pairs = (
        themes.reset_index().merge(themes.reset_index(), on="id").query("theme_x < theme_y").set_index("id")
    )
    return overall_shares(view.described, pairs.theme_x.astype(str) + " + " + pairs.theme_y.astype(str))


def likeness_map(theme_shares: pd.DataFrame) -> pd.DataFrame:
    """Attractions placed so that similar theme profiles lie close: PCA of the shares' square roots."""
    profiles = theme_shares.pivot(index="attraction", columns="label", values="share")
    x, y = flatten(np.sqrt(profiles.to_numpy()))
    size = theme_shares.groupby("attraction").total.first()
    return pd.DataFrame({"name": profiles.index, "x": x, "y": y, "photos": size.to_numpy()})
