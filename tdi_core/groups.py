"""The groups that attractions belong to."""

from collections.abc import Iterable

OURS = "ours"  # in which every attraction begins


def ours_first(groups: Iterable[str]) -> list[str]:
    """Each once."""
    return sorted(set(groups), key=lambda group: (group != OURS, group))
