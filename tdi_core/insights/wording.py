"""Numbers and lists in sentences."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(items: Sequence[str], most: int = 8) -> str:
    """ "A, B and C", with a count in place of the end of a long list."""
    shown = [*items[: most - 1], f"{len(items) - most + 1:,} more"] if len(items) > most else items
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
