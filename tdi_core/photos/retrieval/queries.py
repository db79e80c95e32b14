"""Make the best of a query photo that is dim or lies on its side."""

from collections.abc import Callable, Sequence

import numpy as np
from PIL import Image

DIM = 110  # the grey level that even the brightest hundredth stays under; night photos have lights
CLEARLY_KNOWN = 0.8  # a photo this near to known ones is not tried any other way up
UPRIGHT_BONUS = 0.04  # most photos are upright, and turning must not make strangers look familiar
TURNS = (Image.Transpose.ROTATE_90, Image.Transpose.ROTATE_270, Image.Transpose.ROTATE_180)


def restore(
    photo: Image.Image,
    encode: Callable[[Sequence[Image.Image]], np.ndarray],
    compare: Callable[[np.ndarray], np.ndarray],
) -> tuple[Image.Image, np.ndarray, np.ndarray]:
    """The photo brightened and turned as it best matches the known ones, its vector and its cosines.

    `compare` gives the known photos' cosines with some vectors, a column for each.
    """
    candidates = [brighten(photo)]
    vectors = encode(candidates)
    cosines = compare(vectors).T
    if cosines.max() < CLEARLY_KNOWN:
        candidates += [candidates[0].transpose(turn) for turn in TURNS]
        vectors = np.vstack([vectors, encode(candidates[1:])])
        cosines = np.vstack([cosines, compare(vectors[1:]).T])
    match = np.sort(cosines)[:, -3:].mean(1)
    match[0] += UPRIGHT_BONUS
    best = match.argmax()
    return candidates[best], vectors[best], cosines[best]


def brighten(photo: Image.Image) -> Image.Image:
    middle, brightest = np.percentile(np.asarray(photo.convert("L")), [50, 99]) + 1
    if brightest >= DIM:
        return photo
    gamma = np.clip(np.log(0.5) / np.log(min(middle / brightest, 0.99)), 0.6, 1)
    curve = np.minimum(240 * (np.arange(256) / brightest) ** gamma, 255)
    return photo.point(curve.astype(int).tolist() * 3)
