"""Write a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tdi_core.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the file's place only if the block ends well."""
    target = path.resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"{path} is not an ordinary file: give another name.")
    draft = target.with_name(f".tdi-{secrets.token_hex(4)}.part")
    try:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Could not write {path}: {error.strerror}. It is left as it was.") from error
    finally:
        draft.unlink(missing_ok=True)


def write(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)
