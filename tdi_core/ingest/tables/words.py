"""The word lists beside this file."""

import functools
import tomllib
from importlib import resources
from typing import Any

from tdi_core.ingest.cells import fold


@functools.cache
def word_lists(name: str) -> dict[str, Any]:
    return tomllib.loads(resources.files(__package__).joinpath(f"{name}.toml").read_text("utf-8"))


@functools.cache
def folded(words: str) -> frozenset[str]:
    return frozenset(map(fold, words.split(",")))


def is_listed(cell: str, name: str) -> bool:
    """Whether the whole cell is in that list of values.toml."""
    return len(cell) < 80 and fold(cell) in folded(word_lists("values")[name])


def is_anonymous(name: str) -> bool:
    return is_listed(name, "anonymous")
