"""python -m benchmarks.speed [PART...]

`commands` leaves the workspace that the parts after it start from, and `enlarge` the one that browsing uses.
"""

import sys

import pandas as pd

from benchmarks import photo_sets
from benchmarks.speed import browsing, commands, large, peers, scaling

PARTS = (
    peers.qutub,
    peers.twelve_megapixels,
    commands.commands,
    commands.training,
    scaling.photos,
    scaling.reviews,
    scaling.imports,
    large.enlarge,
    browsing.pages,
    browsing.uploads,
    browsing.load,
    browsing.queries,
    browsing.selections,
)

if __name__ == "__main__":
    parts = {part.__name__: part for part in PARTS}
    if unknown := set(sys.argv[1:]) - set(parts):
        sys.exit(f"There is no part called {unknown.pop()}: choose from {', '.join(parts)}.")
    photo_sets.CACHE.mkdir(parents=True, exist_ok=True)
    for name in sys.argv[1:] or parts:
        print(name.upper())
        photo_sets.show(pd.DataFrame(parts[name]()).dropna(axis="columns", how="all"))
