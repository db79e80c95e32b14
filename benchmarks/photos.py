"""Categories, recognition and themes beside the baselines: python -m benchmarks.photos [PART...]"""

import random
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.svm import LinearSVC

from benchmarks import baselines, photo_sets
from tdi_core.photos.validation import farthest_from_diagonal, folds, near_duplicates
from tdi_core.settings import Settings
from tdi_core.vectors import nearest

THEMES = {
    "buildings": "Architecture",
    "food": "Food and drink",
    "forest": "Nature and countryside",
    "glacier": "Snow and ice",
    "mountain": "Mountains",
    "sea": "Sea and coast",
    "street": "Streets and city life",
}
UNKNOWN = ("vietnam", "nepal", "scenes")


def purity(groups: pd.Series, truth: pd.Series) -> float:
    """Of the photos in a group, the share that have its commonest label."""
    return float(pd.crosstab(groups, truth).max(axis=1).sum() / groups.notna().sum())


def exported(photos: Sequence[Path], until: str | None = "categories") -> pd.DataFrame:
    with photo_sets.built(photos, "One attraction", until=until) as workspace:
        return workspace.export("photos").set_index("hash").loc[photo_sets.hashes(photos)].reset_index()


def categories() -> pd.DataFrame:
    rows = []
    for name in ("qutub", "nepal"):
        own = photo_sets.files(name)
        for strays in ([], random.Random(0).sample(photo_sets.files("scenes"), len(own) // 10)):
            photos = own + strays
            truth, stray = photo_sets.labels(photos), pd.Series([photo in strays for photo in photos])
            found = {
                "ours": exported(photos).category,
                "paper (VGG16)": baselines.paper_clusters(baselines.vectors(photos, baselines.VGG16)),
                "BERTopic": baselines.bertopic_clusters(baselines.vectors(photos, Settings().annotation)),
            }
            for method, labels in found.items():
                groups = pd.Series(labels).replace(-1, np.nan)
                of_monuments = stray.groupby(groups).transform("mean") < 0.5
                rows.append(
                    {
                        "set": name + " + strays" * bool(strays),
                        "method": method,
                        "categories": groups.nunique(),
                        "assigned": groups[~stray].notna().mean(),
                        "purity": purity(groups[~stray], truth[~stray]),
                        "strays kept out": 1 - of_monuments[stray].mean(),
                    }
                )
    return pd.DataFrame(rows)


def recognition() -> pd.DataFrame:
    """Five folds with near-duplicates kept together. Each unknown photo meets one fold's workspace."""
    rows = []
    for name in ("indonesia", "nepal"):
        photos = np.array(photo_sets.files(name))
        unknown = np.array(photo_sets.files(*UNKNOWN) if name == "indonesia" else [], object)
        truth = photo_sets.labels(photos)
        fold = folds(near_duplicates(baselines.vectors(photos, Settings().photo)), truth.to_numpy(str), 5)
        answers, let_in = {}, []
        for number in range(5):
            with photo_sets.built(photos[fold != number]) as workspace:
                finder = workspace.finder()
                answers |= {
                    row: finder.classify(photos[row]).summary() for row in np.flatnonzero(fold == number)
                }
                let_in += [finder.classify(photo).attraction is not None for photo in unknown[number::5]]
        ours = pd.DataFrame.from_dict(answers, orient="index").sort_index()
        right = ours.best_guess == truth
        error = (right - ours.confidence).groupby(
            pd.cut(ours.confidence, 10), observed=True
        ).sum().abs().sum() / len(ours)
        known = {
            "known right": (ours.attraction == truth).mean(),
            "unknown let in": pd.Series(let_in, dtype=float).mean(),
        }
        rows.append(
            {"set": name, "method": "ours", "accuracy": right.mean(), **known, "calibration error": error}
        )
        rows.append(
            {
                "set": name,
                "method": "paper (VGG16)",
                **_paper_recognition(photos, truth.to_numpy(str), fold, unknown),
            }
        )
    return pd.DataFrame(rows)


def _paper_recognition(
    photos: np.ndarray, truth: np.ndarray, fold: np.ndarray, unknown: np.ndarray
) -> dict[str, float]:
    """Its threshold is chosen on the scored photos themselves, as in the paper, which flatters it."""
    points = baselines.vectors([*photos, *unknown], baselines.VGG16)
    points, strangers = points[: len(photos)], points[len(photos) :]
    right, distance, far = np.zeros(len(photos), bool), np.zeros(len(photos)), []
    for number in range(5):
        train, test = fold != number, fold == number
        right[test] = LinearSVC(C=10).fit(points[train], truth[train]).predict(points[test]) == truth[test]
        distance[test] = 1 - nearest(points[test], points[train])[1][:, 0]
        far += (1 - nearest(strangers[number::5], points[train])[1][:, 0]).tolist()
    if not far:
        return {"accuracy": right.mean()}
    chosen = farthest_from_diagonal(distance, right, np.array(far))["chosen"]
    return {"accuracy": right.mean(), "known right": chosen["tpr"], "unknown let in": chosen["fpr"]}


def themes() -> pd.DataFrame:
    photos = photo_sets.files("scenes")
    table, truth = exported(photos, None), photo_sets.labels(photos)
    found = table.themes.str.split("; ")
    return pd.DataFrame(
        [
            {
                "main theme right": np.mean(
                    [own[0] == THEMES[label] for own, label in zip(found, truth, strict=True)]
                ),
                "among its themes": np.mean(
                    [THEMES[label] in own for own, label in zip(found, truth, strict=True)]
                ),
                "topics": table.topic.nunique(),
                "topic purity": purity(table.topic, truth),
            }
        ]
    )


def order() -> pd.DataFrame:
    photos = photo_sets.files("nepal")
    shuffled = random.Random(0).sample(range(len(photos)), len(photos))
    with tempfile.TemporaryDirectory() as folder:
        renamed = [Path(shutil.copy(photos[row], Path(folder, f"{n}.jpg"))) for n, row in enumerate(shuffled)]
        first, second = (exported(files, None).set_index("hash").sort_index() for files in (photos, renamed))
    columns = ["category", "themes", "topic", "daylight", "annotations"]
    return pd.DataFrame([{"identical after shuffling and renaming": first[columns].equals(second[columns])}])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (categories, recognition, themes, order)}
    for part in sys.argv[1:] or parts:
        photo_sets.show(parts[part]())
