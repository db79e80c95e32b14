"""What the name of a file, folder or sheet says about the attraction."""

import re

from tdi_core.ingest.cells import fold, one_line

MONTH = (
    "jan(uary|uari|vier|uar)?|feb(ruary|ruari|ruar|rero)?|février|mar(ch|s|zo|et)?|märz|apr(il|ile)?|a[vb]ril"
    "|ma[yi]|mayo|mei|jun[eio]?|junio|juin|jul[yi]?|julio|juillet|aug(ust)?|agosto|agustus|août|enero"
    "|sep(t|tember|tembre|tiembre)?|o[ck]t(ober|obre|ubre)?|nov(ember|embre|iembre)?|d[eé][czs](ember|embre)?"
    "|diciembre"
)
YEAR = r"(199|20[0-3])\d"
SEASON = f"{MONTH}|q[1-4]|spring|summer|autumn|fall|winter"
GAP = r"[\s_.,-]"
DATE = (
    rf"(\d\d?{GAP}?)?({SEASON}){GAP}*{YEAR}|{YEAR}{GAP}*({SEASON})|\d\d?{GAP}(\d\d?{GAP})?{YEAR}"
    rf"|{YEAR}({GAP}\d\d?|\d\d){{1,2}}([ _T]\d[\d_.:-]*)?"
)
# Words for what a file is or where it came from, and the marks that saving it again leaves.
BEFORE = (
    "reviews?( of| for)?|avis|reseñas|bewertungen|ulasan|리뷰|评论|口コミ|export|dataset|tripadvisor"
    rf"|tripdotcom|google{GAP}?(maps|reviews)|gmaps|ctrip|kakao|naver|yelp|apify|outscraper|copy of"
    rf"|{DATE}|{YEAR}"
)
AFTER = (
    rf"{BEFORE}|ratings|comments|feedback|scraped?|photos?|images|pictures|google|booking|copy( \d+)?|\(\d+\)"
)
# These may end a real name, as in Cape May.
VAGUE = rf"{SEASON}|data|maps|all|new|old|latest|final|raw|clean(ed)?|updated?|(v|part ?|page ?)\d+"
# Names of things that hold files, in place of an attraction's.
HOLDER = (
    r"takeout|google business profile|google photos|photos from|account-\d+|dcim|\d{3}(apple|canon|nikon)"
    r"|(sheet|book|feuil|tabelle|hoja|table|page)\s?\d*|results?|output|untitled|archive|form responses \d+"
)
_ONLY_WORDS = re.compile(rf"(?i)({HOLDER}|{AFTER}|{VAGUE})(?![^\W\d_])")
# Where people keep anything, so that no folder above it says more.
_ANYWHERE = re.compile(r"(?i)downloads?|desktop|documents|uploads?|te?mp|")


def is_generic(name: str) -> bool:
    """Whether it names no place, as "reviews_2024", "June" and "Sheet1" do."""
    rest = _ONLY_WORDS.sub("", spaced := name.replace("_", " "))
    return not fold(rest) or (rest != spaced and not any(map(str.isalpha, rest)))


def of_folders(*outwards: str) -> str:
    """The first that names a place; empty if none does."""
    name = next((name for name in outwards if _ANYWHERE.fullmatch(name) or not is_generic(name)), "")
    return "" if _ANYWHERE.fullmatch(name) else one_line(name)


def tidy(name: str) -> str:
    """ "Fort reviews June 2024 (1)" to "Fort"."""
    return _without(AFTER, name)


def core(name: str) -> str:
    """Equal for names that may well mean one attraction."""
    return fold(_without(f"{AFTER}|{VAGUE}", name))


def _without(words: str, name: str) -> str:
    ends = re.compile(rf"(?i)^({BEFORE}){GAP}+|({GAP}+|(?=[(리评口]))({words})$")
    while fold(shorter := ends.sub("", name, count=1)) and shorter != name:
        name = shorter
    return one_line(name)
