"""Text as people save it, to plain text."""

import html
import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
NOT_ALPHANUMERIC = bytes(code for code in range(128) if not chr(code).isalnum())
MISSING = {"n/a", "na", "nan", "nat", "null", "none", "missing", "-", "#n/a", "#value!", "#ref!", "#div/0!"}
# Control characters, and halves of emoji that a JSON export cut in two.
UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\ufeff\ud800-\udfff]")
FULL_WIDTH = re.compile("[０-９Ａ-Ｚａ-ｚ]+")
# A list of strings as Python or JSON prints it, which scripts write where they meant its items.
QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
LIST = re.compile(rf"\[(?:\s*(?:{QUOTED.pattern})\s*,?)*+\]")
ESCAPE = re.compile(r"""(?:\\u[0-9a-f]{4})+|\\x[0-9a-f]{2}|\\[nrt'"\\]""")
# "(Translated by Google)" and "(Original)", in the language of whoever looked at the page.
TRANSLATED = re.compile(
    r"(?i)[(（](?=[^()（）]{0,30}google)[^()（）]{0,30}"
    r"(?:transl|tradu|tradot|übersetz|vertaald|terjemah|번역|翻[译譯訳]|пере[вк]|прев|dịch|แปล|çevr|tłumacz"
    r"|p[řr]elo|prev[eo]|[öo]vers[ae]t|kään|fordít|μετ[άα]φρ|ترجم|תורגם|अनुवाद)[^()（）]{0,30}[)）]"
)
ORIGINAL = re.compile(
    r"(?im)[(（](?:[\w' ]{0,10}ori[gj]in\w*|asli|원문|원본|原文|原始\w*|оригинал|gốc|ต้นฉบับ)[)）]"
    r"|^[(（][^()（）\n]{1,25}[)）]$"
)
# What Maps prints under a text that it shows translated: "Translated by Google ・ See original (Malay)".
TRANSLATED_FOOT = re.compile(
    r"(?:(?:Translated by|Traducido por|Traduzido pelo|Traduit par|Tradotto da|Übersetzt von|Vertaald door"
    r"|Diterjemahkan oleh|Переведено|Được dịch bởi|แปลโดย|由) ?Google(?: ?(?:翻译|翻譯|提供翻译))?"
    r"|Google ?(?:tarafından çevrildi|による翻訳|에서 번역함|번역))"
    r"(?:\s*[・·•]\s*[^()（）\n]{1,30}(?:[(（][^()（）]{1,30}[)）])?)?\s*$"
)

# The buttons that fold and unfold a review, which scrapers copy with it. A phrase is one wherever it ends a
# text. A word may be the visitor's own, so it must follow an ellipsis, or be a capital glued to a stop.
FOLD_PHRASES = (
    *("Read more", "Read More", "Read less", "Read Less", "Show more", "Show less", "See more", "See less"),
    *("Leer más", "Leer menos", "Ver más", "Mostrar menos", "Leia mais", "Lire la suite", "En savoir plus"),
    *("Afficher moins", "Mehr lesen", "Weiterlesen", "Weniger anzeigen", "Leggi di più", "Scopri di più"),
    *("Lees meer", "Baca selengkapnya", "Xem thêm", "Đọc thêm", "Читать далее", "Читать целиком"),
    *("더보기", "展开全文", "展开全部", "阅读全文", "收起全文", "続きを読む", "もっと見る", "さらに表示"),
)
FOLD_WORDS = (
    *("More", "Más", "Mais", "Plus", "Mehr", "Altro", "Più", "Meer", "Lainnya", "Selengkapnya", "Thêm"),
    *("Ещё", "Еще", "read more", "see more", "접기", "자세히", "更多", "展开", "收起", "全文", "เพิ่มเติม"),
)
FOLD_ENDINGS = (*FOLD_PHRASES, *FOLD_WORDS, *map(str.lower, FOLD_WORDS))
FOLD_MARK = re.compile(
    rf"(?:{'|'.join(FOLD_PHRASES)}"
    rf"|(?:(?<=…)|(?<=\.\.\.))\s*(?i:{'|'.join(FOLD_WORDS)})"
    rf"|(?<=[.!?)\n])(?:{'|'.join(FOLD_WORDS)}))$"
)
FOLD_REACH = 40  # characters from the end: the longest mark, and the spaces before it


def to_text(data: bytes) -> str:
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True)["encoding"]
    return data.decode(encoding or "utf-8", "replace")


def clean(cell: str) -> str:
    """A cell without padding or a list's brackets; empty where it only marks a missing value."""
    if cell[:1] == "[" and LIST.fullmatch(cell):
        items = (ESCAPE.sub(_unescaped, item[1:-1]).strip() for item in QUOTED.findall(cell))
        cell = "\n".join(filter(None, items))
    if not cell.isprintable():
        cell = UNPRINTABLE.sub("", cell).replace("\xa0", " ")
    if not cell.isascii():
        cell = FULL_WIDTH.sub(lambda run: unicodedata.normalize("NFKC", run[0]), cell)
        cell = unicodedata.normalize("NFC", cell)
    cell = cell.strip()
    return "" if len(cell) < 8 and cell.lower() in MISSING and cell != "Nan" else cell  # a town in Thailand


def _unescaped(escape: re.Match[str]) -> str:
    halves = escape[0].encode().decode("unicode_escape")  # JSON writes an emoji as two
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def parse_each(cells: Sequence[str], parse: Callable[[str], T]) -> list[T]:
    """Equal cells are parsed once, unless a sample shows too few of them to repay the looking up."""
    sample = cells[:: len(cells) // 1000 + 1]
    if len(set(sample)) > 0.9 * len(sample):
        return list(map(parse, cells))
    return list(map({cell: parse(cell) for cell in set(cells)}.__getitem__, cells))


def one_line(text: str) -> str:
    return " ".join(text.split())


def fold(name: str) -> str:
    """A name without case, accents, spaces and punctuation, for looking it up."""
    if name.isascii():  # several times as fast
        return name.lower().encode().translate(None, NOT_ALPHANUMERIC).decode()
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def review_text(cell: str) -> str:
    """What the visitor wrote, without the line-break tags, entities and translation that platforms add."""
    return text_and_translation(cell)[0]


def text_and_translation(cell: str) -> tuple[str, str]:
    """Where the original was cut off, the translation is all the text there is."""
    if "<" in cell:
        cell = re.sub("<[Bb][Rr] ?/?>", "\n", cell)
    if "&" in cell:
        cell = re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), cell)
    cell = cell.replace("\r\n", "\n")
    if "Google" in cell:
        cell = TRANSLATED_FOOT.sub("", cell)
    if "Google" not in cell or not (marker := TRANSLATED.search(cell)):
        return without_fold_mark(cell.strip()), ""
    original, translation = cell[: marker.start()].strip(), cell[marker.end() :].strip()
    if not original and (markers := list(ORIGINAL.finditer(translation))):
        last = markers[-1]
        translation, original = translation[: last.start()].strip(), translation[last.end() :].strip()
    original, translation = without_fold_mark(original), without_fold_mark(translation)
    return (original, translation) if original else (translation, "")


def without_fold_mark(text: str) -> str:
    """Without a last "Read more". An ellipsis before it stays, as it shows that the text was cut."""
    if text.endswith(FOLD_ENDINGS) and (mark := FOLD_MARK.search(text, max(0, len(text) - FOLD_REACH))):
        return text[: mark.start()].rstrip()
    return text
