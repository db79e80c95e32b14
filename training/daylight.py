"""Fit the day-or-night SVM: python -m training.daylight

Its labels are model-labelled: the annotation encoder says day or night, and unclear photos are left out.
"""

import numpy as np
from sklearn.svm import LinearSVC

from benchmarks import photo_sets
from tdi_core.photos import appearance
from tdi_core.photos.descriptions import daylight
from tdi_core.settings import Settings
from tdi_core.store import pictures

TRAINING = ("china", "qutub")
TESTING = ("indonesia", "nepal", "vietnam")


def labelled(sets: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
    settings = Settings()
    with photo_sets.library(photo_sets.files(*sets)) as (db, hashes):
        meanings = pictures.vectors(db, settings.annotation.identity, hashes)
        appearances = pictures.vectors(db, appearance.IDENTITY, hashes)
    day, night = (
        daylight.looks_like(when, meanings, settings.caption) for when in (daylight.DAY, daylight.NIGHT)
    )
    return appearances[day | night], night[day | night]


if __name__ == "__main__":
    appearances, night = labelled(TRAINING)
    svm = LinearSVC(class_weight="balanced", random_state=0).fit(daylight.features(appearances), night)
    np.savetxt(daylight.WEIGHTS, np.append(svm.coef_, svm.intercept_), "%.4f")
    appearances, night = labelled(TESTING)
    dark = daylight.is_dark(appearances)
    print(f"Agrees with the labels on {(dark == night).mean():.1%} of {len(night)} other photos,")
    print(f"and finds {dark[night].mean():.1%} of their {night.sum()} nights.")
