"""Where a visitor lives, as written on a profile, to an ISO 3166 country code."""

import functools
import gettext
import re
from collections import Counter
from collections.abc import Iterable

from tdi_core.ingest.cells import fold
from tdi_core.ingest.languages import locales

LONGEST = 120
# Countries whose people often give only their state or province. An earlier one wins a shared name.
FEDERAL = ("US", "CA", "AU", "GB", "CN", "IN")
# Everyday names that neither ISO 3166 nor CLDR has.
ALIASES = {
    "US": "usa|us|america|nyc|new york city|washington dc|미국",
    "GB": "uk|great britain|britain|england|scotland|wales|northern ireland",
    "CA": "newfoundland|pei",
    "AU": "nsw|qld",
    "NL": "holland",
    "AE": "uae|dubai|abu dhabi",
    "KR": "korea|republic of korea|한국",
    "TR": "turkey",
    "CI": "ivory coast",
    "SZ": "swaziland",
    "MK": "macedonia",
    "MM": "burma",
    "CD": "democratic republic of the congo",
    "PS": "palestine",
    "HK": "香港|中国香港|hong kong china",
    "MO": "macau|澳门|中国澳门|macau china",
    "TW": "中国台湾",
}
GEORGIAN_CITIES = {"tbilisi", "batumi", "kutaisi", "rustavi"}


def parse_origins(cells: Iterable[str]) -> dict[str, str | None]:
    """The country of each distinct cell; None for a town alone, or for what is no place.

    CA is Canada in a column that also has FR and JP, and California in one that has NY and TX.
    """
    parts = {cell: _parts(cell) for cell in cells}
    if not any(parts.values()):
        return dict.fromkeys(parts)
    countries, states = _codes()
    lean: Counter[bool] = Counter()  # towards states, counted apart for codes alone and codes after a town
    for names in filter(None, parts.values()):
        lean[len(names) > 1] += (names[-1].upper() in states) - (names[-1].upper() in countries)
    return {
        cell: _country(names, prefer_state=lean[len(names) > 1] > (-1 if len(names) > 1 else 0))
        for cell, names in parts.items()
    }


def _parts(cell: str) -> list[str]:
    return [part.strip() for part in re.split(r"[,，、/()]| - ", cell[:LONGEST]) if fold(part)]


def _country(parts: list[str], prefer_state: bool) -> str | None:
    if not parts:
        return None
    keys = [fold(re.sub(r"(?i)^the ", "", part)) for part in parts]
    if keys[-1] == "georgia" and len(keys) > 1:
        return "GE" if keys[0] in GEORGIAN_CITIES else "US"
    names, (countries, states), code = _names(), _codes(), keys[-1].upper()
    if code in states and (prefer_state or code not in countries):
        return states[code]
    if code in countries and (len(code) == 2 or parts[-1].isupper()):  # "Can" and "Mar" are words too
        return countries[code]
    # "Toronto Canada": the last words of a cell without commas.
    words = parts[-1].split()
    endings = [fold("".join(words[start:])) for start in range(1, len(words))]
    candidates = ["".join(keys), *reversed(keys[1:] or keys), *(end for end in endings if len(end) > 1)]
    return next((names[key] for key in candidates if key in names), None)


@functools.cache
def _codes() -> tuple[dict[str, str], dict[str, str]]:
    """The country for each country code, and for each postal code of a US state or Canadian province."""
    import pycountry

    countries = {code: one.alpha_2 for one in pycountry.countries for code in (one.alpha_2, one.alpha_3)}
    states = {
        one.code[3:]: one.country_code for one in pycountry.subdivisions if one.code[:2] in ("US", "CA")
    }
    return countries, {code: country for code, country in states.items() if code != "PR"}


@functools.cache
def _names() -> dict[str, str]:
    """Folded names of states and countries. Later entries win."""
    import pycountry

    chinese = gettext.translation("iso3166-2", pycountry.LOCALES_DIR, ["zh_CN"])
    names = {}
    for country in reversed(FEDERAL):
        for state in pycountry.subdivisions.get(country_code=country):
            if state.parent_code is None:
                names[re.sub(r" (Sheng|Shi|(\w+ )?Zizhiqu)$", "", state.name)] = country
            if country == "CN":
                full = chinese.gettext(state.name)
                names[full] = names[re.sub("(省|市|(.族|维吾尔)?自治区)$", "", full)] = country
    for locale in reversed(locales()):
        names |= {
            name: code for code, name in locale.territories.items() if code in _codes()[0] or code == "XK"
        }
    for one in pycountry.countries:
        names |= {
            getattr(one, kind, one.name): one.alpha_2 for kind in ("name", "common_name", "official_name")
        }
    names |= {name.replace("&", "and").replace("St.", "Saint"): code for name, code in names.items()}
    names |= {name: code for code, aliases in ALIASES.items() for name in aliases.split("|")}
    return {fold(name): code for name, code in names.items()}
