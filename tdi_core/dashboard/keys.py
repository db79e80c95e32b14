"""A shared workspace's key. It lives in the user's settings folder, so no copy of the workspace holds it."""

import hashlib
import os
import secrets
from pathlib import Path

import platformdirs

from tdi_core import whole_files


def name(workspace: Path) -> str:
    """Of the key's file and its cookie. Cookies ignore ports, so each workspace needs its own."""
    return f"tdi-{hashlib.sha256(os.fsencode(workspace.resolve())).hexdigest()[:16]}"


def current(workspace: Path) -> str | None:
    try:
        return _file(workspace).read_text("ascii").strip() or None
    except FileNotFoundError:
        return None


def renew(workspace: Path) -> str:
    key, file = secrets.token_urlsafe(24), _file(workspace)
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with whole_files.replacing(file) as draft:
        draft.touch(0o600)
        draft.write_text(key, "ascii")
    return key


def fits(workspace: Path, given: str) -> bool:
    key = current(workspace)
    return key is not None and secrets.compare_digest(key.encode(), given.encode(errors="replace"))


def _file(workspace: Path) -> Path:
    return platformdirs.user_config_path("tdi") / "keys" / name(workspace)
