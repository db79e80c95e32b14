"""Where a visitor lives, as written on a profile, to an ISO 3166 country code."""

import functools
import gettext
import re
from collections.abc import Iterable

from tdi_core.ingest.cells import fold
from tdi_core.ingest.languages import locales

LONGEST = 120
# Countries whose people often give only their state or province. An earlier one wins a shared name.
FEDERAL = ("US", "CA", "AU", "GB", "CN", "IN")
# Everyday names that neither ISO 3166 nor CLDR has.
ALIASES = {
    "US": "usa|us|nyc|new york city|washington dc|미국",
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
# Places that end like a state of the US or Canada.
LOOKALIKES = {
    "GE": "tbilisi georgia|batumi georgia|kutaisi georgia|rustavi georgia",
    "BR": "belem pa|campo grande ms|cuiaba mt|florianopolis sc|maceio al|recife pe|sao luis ma|curitiba pr",
    "AU": "darwin nt|fremantle wa|perth wa",
}


def parse_origins(cells: Iterable[str]) -> dict[str, str | None]:
    """The country of each distinct cell; None for a town alone, or for what is no place.

    CA is Canada in a column that also has FR and JP, and California in one that has NY and TX.
    """
    parts = {cell: _parts(cell) for cell in cells}
    if not any(parts.values()):
        return dict.fromkeys(parts)
    countries, states = _codes()
    codes = [names[-1].upper() for names in parts.values() if names]
    lean = sum((code in states) - (code in countries) for code in codes if len(code) == 2)
    towns = sum(len(names) > 1 for names in parts.values())
    # People who name their town are not picking from a list of countries.
    free_text = 4 * towns > len(parts) and lean >= 0
    return {cell: _country(names, lean, free_text) if names else None for cell, names in parts.items()}


def _parts(cell: str) -> list[str]:
    return [part.strip() for part in re.split(r"[,，、/()]| - ", cell[:LONGEST]) if fold(part)]


def _country(parts: list[str], lean: int, free_text: bool) -> str | None:
    """`lean` is above zero in a column whose codes are mostly states', and below for countries'."""
    keys = [fold(re.sub(r"(?i)^the ", "", part)) for part in parts]
    names, (countries, states), code = _names(), _codes(), keys[-1].upper()
    after_town = len(keys) > 1
    if after_town and (whole := names.get("".join(keys))):
        return whole
    if code == "GEORGIA":
        return "US" if after_town else None if free_text else "GE"
    if code in states and (after_town or states[code] != "BR"):
        usual = states[code] != "BR" and (after_town or free_text)
        if code not in countries or lean > 0 or (lean == 0 and usual):
            return states[code]
    if code in countries and (len(code) == 2 or parts[-1].isupper()):  # "Can" and "Mar" are words too
        return countries[code]
    # "Toronto Canada": the last words of a cell without commas.
    words = parts[-1].split()
    endings = [fold("".join(words[start:])) for start in range(1, len(words))]
    candidates = [*reversed(keys[1:] or keys), *(end for end in endings if len(end) > 1)]
    return next((names[key] for key in candidates if key in names), None)


@functools.cache
def _codes() -> tuple[dict[str, str], dict[str, str]]:
    """The country for each country code, and for each state code of Brazil, Canada and the US."""
    import pycountry

    countries = {code: one.alpha_2 for one in pycountry.countries for code in (one.alpha_2, one.alpha_3)}
    states = {
        state.code[3:]: country
        for country in ("BR", "CA", "US")
        for state in pycountry.subdivisions.get(country_code=country)
    }
    return countries, states | {"PR": "PR"}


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
    for code, aliases in (*ALIASES.items(), *LOOKALIKES.items()):
        names |= dict.fromkeys(aliases.split("|"), code)
    return {fold(name): code for name, code in names.items()}
