"""Results' tables as sections: with plain headers, and as a chart's marks."""

from typing import Any

import numpy as np
import pandas as pd

from tdi_core.sections.section import TOO_FEW, Section

RANGE = {"low": "Likely at least", "high": "Likely at most"}


def shares(noun: str) -> dict[str, str]:
    return {"count": f"{noun.capitalize()}s", "total": f"Of all {noun}s", "share": "Share"} | RANGE


def plain(rows: pd.DataFrame, headers: dict[str, str]) -> dict[str, Any]:
    """A section's `table` and `percentages`. A figure that rests on too few is left blank."""
    figures = [name for name in headers if name in ("share", "value", "stars", "rest", *RANGE)]
    if "enough" in rows:
        rows = rows.assign(**{name: rows[name].where(rows.enough) for name in figures})
    is_stars = "stars" in rows or "stars_lost" in rows
    percentages = tuple(headers[name] for name in figures if name == "share" or not is_stars)
    return {
        "table": rows[list(headers)].rename(columns=headers).reset_index(drop=True),
        "percentages": percentages,
    }


def marks(rows: pd.DataFrame, category: str, series: str, value: str = "share") -> pd.DataFrame:
    """`series` is a column, or else the one series' name."""
    counts = rows["count" if "count" in rows else "total"]
    return pd.DataFrame(
        {
            "category": rows[category],
            "series": rows.get(series, series),
            "value": rows[value],
            "count": counts,
        }
        | {name: rows.get(name, np.nan) for name in RANGE}
    ).reset_index(drop=True)


def too_few(title: str, why: str = TOO_FEW) -> Section:
    return Section(title, why, "", pd.DataFrame())
