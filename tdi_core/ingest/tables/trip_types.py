"""Who a visitor came with."""

import re

from tdi_core.ingest.cells import one_line
from tdi_core.ingest.tables.words import word_lists

LONGEST = 40


def known_trip_type(cell: str) -> str | None:
    text = cell[:200].lower()  # Booking lists it among a stay's tags
    return next(
        (name for name, words in word_lists("values")["trip_types"].items() if re.search(words, text)), None
    )


def parse_trip_type(cell: str) -> str | None:
    """One of the usual five, else the user's own word."""
    return known_trip_type(cell) or (one_line(cell[:LONGEST]).lower() if "\n" not in cell else "") or None
