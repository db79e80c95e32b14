"""Where a visitor lives, as written on a profile, to an ISO 3166 country code. Unknown beats wrong."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from tdi_core.ingest.cells import fold
from tdi_core.ingest.tables import gazetteer
from tdi_core.ingest.tables.headers import UNSPACED

LONGEST = 120
WELL_KNOWN = 100_000  # people; a smaller town may have namesakes too small for the gazetteer
CLEAR_SHARE = 0.8  # of all who live in a town of that name: Birmingham has it, Cambridge has not
# What Tripadvisor's pages and Chinese sites run together with the place.
AROUND = re.compile(r"(?i)\d[\d,.]* ?contribu\w+.*|^(the|from) |^(ip ?属地|来自|发布于)[:： ]*")
UNSPACED_START = re.compile(f"[{UNSPACED}]{{2,10}}")  # no country has a longer name
NAMED_AFTER = re.compile(r"(?i)new|little|baja")


def parse_origins(cells: Iterable[str], towns: bool = True) -> dict[str, str | None]:
    """The country of each distinct cell, or None.

    CA is Canada in a column that also has FR and JP, and California in one that has NY and TX.
    """
    parts = {cell: _parts(cell) for cell in set(cells)}
    if not any(parts.values()):
        return dict.fromkeys(parts)
    codes = [names[-1].upper() for names in parts.values() if names and len(names[-1]) == 2]
    lean = sum((code in gazetteer.state_codes()) - (code in gazetteer.country_codes()) for code in codes)
    # People who name their town are not picking from a list of countries.
    free_text = 4 * sum(len(names) > 1 for names in parts.values()) > len(parts) and lean >= 0
    federations = Counter(country for code in codes for country in gazetteer.state_codes().get(code, ()))
    column = _Origins(lean, free_text, towns, federations["BR"] > max(federations["US"], len(codes) / 2))
    return {cell: column.country(names) if names else None for cell, names in parts.items()}


def _parts(cell: str) -> list[str]:
    parts = (AROUND.sub("", part.strip()) for part in re.split(r"[,，、/()·•\n]| - ", cell[:LONGEST]))
    return [part.strip() for part in parts if any(map(str.isalpha, part))]


@dataclass(frozen=True)
class _Origins:
    lean: int  # above zero in a column whose codes are mostly states', and below for countries'
    free_text: bool
    use_towns: bool
    is_brazilian: bool  # then SC is Santa Catarina and not South Carolina

    def country(self, parts: list[str]) -> str | None:
        town = parts[0] if len(parts) > 1 else ""
        if fold(parts[-1]) == "georgia":
            return self._having(town, {"US", "GE"}) or ("US" if town else None if self.free_text else "GE")
        whole = gazetteer.countries().get(fold("".join(parts))) if town else None  # "Virgin Islands, U.S."
        if found := whole or self._by_code(parts[-1], town):
            return found
        for name in ("".join(parts), *reversed(parts[1:])):
            if found := gazetteer.countries().get(fold(name)) or self._by_region(name, town):
                return found
        if town:
            return (
                self._by_last_words(parts[-1])
                or self._by_town(town, 1)
                or gazetteer.countries().get(fold(town))
            )
        # Surrey is a town in Canada, but also a county of England.
        found = self._by_town(parts[0], CLEAR_SHARE)
        is_clear = found and found in gazetteer.regions().get(fold(parts[0]), [found])
        return found if is_clear else self._by_last_words(parts[0]) or self._by_start(parts[0])

    def _by_code(self, name: str, town: str) -> str | None:
        code = fold(name).upper()
        if len(code) != 2 and not name.isupper():  # "Can" and "Mar" are words too
            return None
        country = gazetteer.country_codes().get(code)
        states = [one for one in gazetteer.state_codes().get(code, ()) if town or one != "BR"]
        if found := self._having(town, {*states, *filter(None, [country])}):
            return found
        if self.is_brazilian and "BR" in states:
            return "BR"
        usual = states[:1] != ["BR"] and (town or self.free_text)
        return (
            states[0] if states and (not country or self.lean > 0 or (self.lean == 0 and usual)) else country
        )

    def _by_region(self, name: str, town: str) -> str | None:
        key = gazetteer.region_key(name)
        anywhere, top = gazetteer.regions().get(key, set()), gazetteer.regions(top_level=True).get(key, set())
        if found := self._having(town, anywhere):
            return found
        if federal := next((one for one in gazetteer.FEDERAL if one in top), None):
            return federal
        if len(anywhere) != 1 or not self.use_towns:
            return None
        [country] = anywhere
        if town:  # "Christchurch, Canterbury" is not a village elsewhere, but a well-known town may be
            return country if country in self._people(town) or not self._by_town(town, share=1) else None
        # Alone, "Midlands" or "Coast" could be anywhere.
        is_clear = not key.isascii() or self._people(name).keys() == {country}
        return country if top and is_clear else None

    def _by_town(self, name: str, share: float) -> str | None:
        people = self._people(name)
        country, most = people.most_common(1)[0] if people else (None, 0)
        return country if most >= max(WELL_KNOWN, share * people.total()) else None

    def _by_last_words(self, name: str) -> str | None:
        """As in "Toronto Canada", but not in "North Island", which ends in the German for Iceland."""
        words = name.split()
        for start in range(1, len(words)):
            town, rest = " ".join(words[:start]), " ".join(words[start:])
            if len(rest) < 2 or NAMED_AFTER.fullmatch(words[start - 1]):
                continue
            named = gazetteer.countries().get(fold(rest)) or self._by_region(rest, town)
            if named and (named in gazetteer.FEDERAL or gazetteer.is_english_name(rest)):
                return named
            if (country := named or self._by_code(rest, town)) in self._people(town):
                return country
        return None

    def _by_start(self, name: str) -> str | None:
        """Chinese and Japanese put the country or region first, with no space after it: "法国里昂"."""
        start = UNSPACED_START.match(name)
        for cut in range(start.end() if start else 0, 1, -1):
            head, rest = name[:cut], name[cut:]
            if country := gazetteer.countries().get(fold(head)):
                return country
            key = gazetteer.region_key(head)
            for country in sorted(gazetteer.regions(top_level=True).get(key, ())):
                # A hotel's name starts with its province too, but without the word for "province".
                if country == "US" or key != fold(head) or country in self._people(rest):
                    return country
        return None

    def _having(self, town: str, countries: set[str]) -> str | None:
        """Of several countries, the only one that has such a town."""
        having = countries & self._people(town).keys() if town and len(countries) > 1 else set()
        return having.pop() if len(having) == 1 else None

    def _people(self, town: str) -> Counter[str]:
        return gazetteer.towns().get(fold(town), Counter()) if self.use_towns else Counter()
