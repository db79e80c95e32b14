"""A workspace's settings."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from tdi_core.encoders.spec import Kind, ModelSpec
from tdi_core.errors import InputError
from tdi_core.store import facts

SENTENCE_TOKENS = 128
CAPTION_TOKENS = 64
USUAL_PIXELS = 224
LISTS = {"vocabulary": ("theme", "phrase"), "aspects": ("aspect", "example")}  # their files' columns


@dataclass(frozen=True)
class Settings:
    """An encoder is a hub name or a folder. A photo encoder may end in @PIXELS, the size it is run at."""

    photo_encoder: str = "facebook/dinov2-small@154"
    annotation_encoder: str = "google/siglip2-base-patch16-224@160"
    topic_encoder: str = "veroman/TourBERT"
    review_encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    home_country: str = ""  # ISO 3166 alpha-2; it tells domestic visitors from foreign ones
    vocabulary: dict[str, list[str]] = field(default_factory=dict)  # more phrases, by theme
    aspects: dict[str, list[str]] = field(default_factory=dict)  # more aspects, each with examples

    @property
    def photo(self) -> ModelSpec:
        return _sized("photo", self.photo_encoder)

    @property
    def annotation(self) -> ModelSpec:
        return _sized("photo", self.annotation_encoder)

    @property
    def caption(self) -> ModelSpec:
        return ModelSpec("caption", self.annotation.name, CAPTION_TOKENS)


def sentence_spec(name: str) -> ModelSpec:
    return ModelSpec("sentence", name, SENTENCE_TOKENS)


def _sized(kind: Kind, setting: str) -> ModelSpec:
    name, at, size = setting.rpartition("@")
    return (
        ModelSpec(kind, name, int(size))
        if at and size.isdecimal()
        else ModelSpec(kind, setting, USUAL_PIXELS)
    )


def read(db: Database) -> Settings:
    return Settings(**facts.get(db, "settings", {}))


def checked(changes: Mapping[str, Any]) -> dict[str, Any]:
    """The changes as they are stored. An empty value restores the default."""
    defaults, stored = asdict(Settings()), {}
    for name, value in changes.items():
        if name not in defaults:
            known = ", ".join(defaults).replace("_", "-")
            raise InputError(f'There is no setting called "{name}": choose from {known}.')
        if not value:
            stored[name] = defaults[name]
        elif name in LISTS:
            stored[name] = _lists(value, *LISTS[name])
        elif name == "home_country":
            stored[name] = _country(value)
        else:  # a folder must still be found from another working directory
            folder, at, size = str(value).partition("@")
            stored[name] = f"{Path(folder).resolve()}{at}{size}" if Path(folder).is_dir() else str(value)
    return stored


def _country(name: str) -> str:
    import pycountry

    try:
        return pycountry.countries.lookup(name.strip()).alpha_2
    except LookupError as error:
        raise InputError(
            f'"{name}" is not a country that we know: give its two-letter code, such as ID.'
        ) from error


def _lists(value: Any, key: str, item: str) -> dict[str, list[str]]:
    """From a mapping, or from a table file with the two columns."""
    from tdi_core.ingest.tables.lists import read_pairs

    pairs = (
        [(k, i) for k in value for i in value[k]]
        if isinstance(value, Mapping)
        else read_pairs(Path(value), key, item)
    )
    lists: dict[str, list[str]] = {}
    for name, entry in pairs:
        lists.setdefault(name.replace(";", ","), []).append(entry.replace(";", ","))  # ";" separates labels
    return lists
