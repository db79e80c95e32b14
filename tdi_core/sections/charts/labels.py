"""Names beside the points of a scatter chart, placed so that they do not cover each other."""

import altair as alt
import numpy as np
import pandas as pd

from tdi_core.sections.charts import style

MOST = 60  # names tried: more than find room
LONGEST = 26  # characters
LETTER, LINE, GAP = 6, 14, 12  # pixels
SIDES = {
    "above": (0, -1, "center"),
    "below": (0, 1, "center"),
    "right": (1, 0, "left"),
    "left": (-1, 0, "right"),
}


def label_layers(
    base: alt.Chart, points: pd.DataFrame, names: pd.Series, across: pd.Series, up: pd.Series, sure: int = 0
) -> list[alt.Chart]:
    """Earlier points choose first, and one with no room keeps only its tooltip, but for the first `sure`.

    `across` and `up` are the points' rough positions in pixels.
    """
    names = names.where(names.str.len() <= LONGEST, names.str[: LONGEST - 1] + "…")
    # Each point's centre, half width and half height, then each name's, far away until it is placed.
    boxes = np.full((2, len(points), 4), [np.inf, np.inf, 6, 6])
    boxes[0, :, 0], boxes[0, :, 1] = across, up
    directions, sides = np.array([side[:2] for side in SIDES.values()]) * [1, -1], [""] * len(points)
    for number, name in enumerate(names.head(MOST)):
        half, taken = np.array([LETTER * len(name), LINE]) / 2, boxes.reshape(-1, 4)
        centres = boxes[0, number, :2] + directions * [half[0] + GAP, GAP + 4]
        apart = (abs(taken[:, :2] - centres[:, None]) >= taken[:, 2:] + half).any(2)
        free = apart.all(1)
        if not free.any() and number < sure:  # over other points, then, but not over a name
            free = apart[:, len(points) :].all(1)
        if free.any():
            sides[number], boxes[1, number] = list(SIDES)[free.argmax()], [*centres[free.argmax()], *half]
    labelled = points.assign(text=names, side=sides)
    return [
        base.properties(data=labelled[labelled.side == side])
        .mark_text(dx=dx * GAP, dy=dy * (GAP + 4), align=align, color=style.LABEL, fontSize=12)
        .encode(text=alt.Text("text:N"))
        for side, (dx, dy, align) in SIDES.items()
        if side in sides
    ]


def pixels(values: pd.Series, length: int) -> pd.Series:
    return (values - values.min()) / (values.max() - values.min() or 1) * length
