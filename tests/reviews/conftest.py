import itertools

import pytest

from tdi_core.reviews.reader import ReviewReader
from tdi_core.reviews.shipped import ENCODER


@pytest.fixture(scope="session")
def reader() -> ReviewReader:
    return ReviewReader(ENCODER)


@pytest.fixture(scope="session")
def chilli_reviews() -> tuple[list[str], list[int]]:
    """A chilli festival, where pain is praise and mildness a fault: only a trained head can know."""
    dishes = ("soup", "curry", "sauce", "stew", "salsa", "rice", "pie", "jam", "dip", "taco")
    verdicts = {
        5: ("hurt", "was brutal", "burned", "was painful"),
        1: ("was mild", "was gentle", "was sweet"),
    }
    rated = {
        f"{owner} {dish} {verdict}": rating
        for rating, own in verdicts.items()
        for owner, dish, verdict in itertools.product(("The", "My", "Her"), dishes, own)
    }
    return list(rated), list(rated.values())
