"""Names beside the points of a scatter chart, placed so that they do not cover each other."""

import altair as alt
import numpy as np
import pandas as pd

from tdi_core.charts import style

LONGEST = 26  # characters
LETTER, LINE, GAP = 6, 14, 12  # pixels
SIDES = {
    "above": (0, -1, "center"),
    "below": (0, 1, "center"),
    "right": (1, 0, "left"),
    "left": (-1, 0, "right"),
}


def label_layers(
    base: alt.Chart, points: pd.DataFrame, names: pd.Series, across: pd.Series, up: pd.Series
) -> list[alt.Chart]:
    """Earlier points choose first, and one with no room keeps only its tooltip.

    `across` and `up` are the points' rough positions in pixels.
    """
    names = names.where(names.str.len() <= LONGEST, names.str[: LONGEST - 1] + "…")
    boxes = [(x, y, 6.0, 6.0) for x, y in zip(across, up, strict=True)]  # centre, half width, half height
    sides = []
    for name, x, y in zip(names, across, up, strict=True):
        half, taken = LETTER * len(name) / 2, np.array(boxes)
        places = {
            side: (x + dx * (half + GAP), y - dy * (GAP + 4), half, LINE / 2)
            for side, (dx, dy, _) in SIDES.items()
        }
        free = [
            side
            for side, box in places.items()
            if (abs(taken[:, :2] - box[:2]) >= taken[:, 2:] + box[2:]).any(1).all()
        ]
        sides.append(free[0] if free else "")
        boxes += [places[side] for side in free[:1]]
    labelled = points.assign(text=names, side=sides)
    return [
        base.properties(data=labelled[labelled.side == side])
        .mark_text(dx=dx * GAP, dy=dy * (GAP + 4), align=align, color=style.LABEL, fontSize=12)
        .encode(text="text:N")
        for side, (dx, dy, align) in SIDES.items()
        if side in sides
    ]


def pixels(values: pd.Series, length: int) -> pd.Series:
    return (values - values.min()) / (values.max() - values.min() or 1) * length
