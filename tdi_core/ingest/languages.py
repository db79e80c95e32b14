"""The language of a review, and the languages in which dates and places are understood."""

import functools
import unicodedata
from typing import TYPE_CHECKING

from tdi_core.ingest.cells import fold

if TYPE_CHECKING:
    from babel import Locale
    from py3langid.langid import LanguageIdentifier

# Where two of them spell different things alike, the earlier one wins.
LANGUAGES = (
    "en es fr de it pt nl zh ja ko ru id ms th vi tr pl cs sk hu ro el sv da no fi uk bg hr sl ca ar he hi"
)
# How many bytes to look at, and how sure to be. The time grows with the bytes, and a few usually do.
LOOKS = ((64, 0.8), (300, 0.6))


@functools.cache
def locales() -> list["Locale"]:
    from babel import Locale

    return [Locale.parse(code) for code in (*LANGUAGES.split(), "zh_Hant")]


@functools.lru_cache(maxsize=1024)
def parse_language(cell: str) -> str | None:
    """The ISO 639-1 code of `ko-KR`, `zhCN`, `kor` or `Korean`."""
    import pycountry

    name = unicodedata.normalize("NFKC", cell[:40]).replace("_", "-").partition("-")[0].strip(" .")
    if len(name) == 4 and name[:2].islower() and name[2:].isupper():
        name = name[:2]
    name = {"iw": "he", "in": "id"}.get(name, name)  # withdrawn codes that Google and Tripadvisor still use
    for kind in ("alpha_2", "alpha_3", "name"):
        if code := getattr(pycountry.languages.get(**{kind: name}), "alpha_2", None):
            return code
    return next((one.language for one in locales() if fold(one.language_name or "") == fold(name)), None)


def detect_language(text: str) -> str | None:
    """None when the text is too short to tell."""
    if not any(map(str.isalpha, text)):
        return None
    for length, confidence in LOOKS:
        code, probability = _identifier().classify(text.encode()[:length])
        if probability >= confidence:
            return code
    return None


@functools.cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(LANGUAGES.split())
    identifier.nb_ptc = identifier.nb_ptc.copy(order="C")  # it is read by row, and was left by column
    return identifier
