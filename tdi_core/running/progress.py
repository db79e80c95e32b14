"""How long jobs tell their caller where they are."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the step's name, the items done and the items in all."""


def silent(step: str, done: int, total: int) -> None:
    """Report nothing."""
