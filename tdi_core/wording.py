"""Numbers, lists and codes in sentences."""

import functools
import re
from collections.abc import Sequence
from typing import Any

WITH_ARTICLE = re.compile(r"^United |Republic$|Islands$|^(Netherlands|Philippines|Bahamas|Maldives|Gambia)$")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], most: int = 8) -> str:
    """ "A, B and C", with a count in place of the end of a long list."""
    shown = [*items[: most - 1], f"{len(items) - most + 1:,} more"] if len(items) > most else items
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.005 else f"{share + 1e-9:.0%}"  # halves go up, as in charts


def country_name(code: str) -> str:
    return _english().territories.get(code, code)


def country_in_a_sentence(code: str) -> str:
    name = country_name(code)
    return f"the {name}" if WITH_ARTICLE.search(name) else name


def language_name(code: str) -> str:
    return _english().languages.get(code, code)


@functools.cache
def _english() -> Any:
    from babel import Locale

    return Locale("en")
