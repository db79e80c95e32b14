"""What all Altair charts share."""

from collections.abc import Mapping

import altair as alt

# Altair would check each part of a chart as it is made; the tests check whole charts. For speed too,
# channels are written `x=alt.X("share:Q")`: a bare string costs 4 ms.
alt.utils.schemapi.disable_debug_mode()

LABEL = "#77828C"  # readable on the light and the dark theme
# Of a narrow screen, names take no more than two fifths.
NAMES = alt.Axis(
    title=None,
    labelLimit=alt.expr("max(width * 0.6, 120)"),
    labelPadding=8,
    ticks=False,
    domain=False,
    labelOverlap=False,
)
ROW = 28  # pixels


def colours(field: str, meanings: Mapping[str, str], legend: bool = True) -> alt.Color:
    """Long names get a line each, so that no legend is cut."""
    scale = alt.Scale(domain=list(meanings), range=list(meanings.values()))
    columns = len(meanings) if sum(len(name) + 5 for name in meanings) < 48 else 1 if len(meanings) < 7 else 2
    shown = alt.Legend(title=None, orient="top", columns=columns, labelLimit=300 // min(columns, 2))
    return alt.Color(f"{field}:N", scale=scale, legend=shown if legend and len(meanings) > 1 else None)
