"""The most that an import accepts, set well above real use. docs/importing.md lists the same figures."""

from tdi_core.errors import InputError

MB = 1_000_000

PHOTO_BYTES = 100 * MB
PHOTO_PIXELS = 120_000_000
TABLE_BYTES = 300 * MB
TABLE_ROWS = 1_000_000
TABLE_COLUMNS = 5_000
TABLE_CELLS = 50_000_000
JSON_DEPTH = 32
TEXT_LENGTH = 50_000
ZIP_ENTRIES = 100_000
ZIP_BYTES = 50_000 * MB
ZIP_RATIO = 100
DOWNLOAD_BYTES = 20 * MB
DOWNLOAD_SECONDS = 30
REDIRECTS = 5


def check(amount: int, limit: int, unit: str, fix: str) -> None:
    if amount > limit:
        raise InputError(f"It has {amount:,} {unit} and the limit is {limit:,}: {fix}.")
