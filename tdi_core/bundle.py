"""Where the dashboard and the sample are: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

from tdi_core.encoders.spec import cache_folder

_PACKAGE = Path(__file__).resolve().parent
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
APP = ROOT / "app.py"
SAMPLE = ROOT / "data" / "sample"
SAMPLE_FILES = [SAMPLE / "photos", SAMPLE / "reviews.csv"]
UPLOAD = "upload"  # a name that no attraction is taken from


def sample_workspace() -> Path:
    cache_folder().mkdir(parents=True, exist_ok=True)
    return cache_folder() / "sample.db"


def uploads() -> Path:
    """Where the dashboard keeps files between their upload and their import, each in a folder UPLOAD."""
    return cache_folder() / "uploads"
