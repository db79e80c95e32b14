"""A fine-tuned encoder's files in the cache, where they are run from. Its workspace holds the original."""

import secrets
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from tdi_core.encoders import folders, names
from tdi_core.encoders.spec import ModelSpec, tuned_folder
from tdi_core.errors import ModelUnavailableError

KINDS = (".json", ".txt", ".model", ".safetensors")  # a workspace may be a stranger's: no code or pickles


def create(save: Callable[[Path], None]) -> str:
    """The name of a new encoder, whose files `save` writes into a folder."""
    name = names.tuned(secrets.token_hex(16))
    folders.ensure(tuned_folder(name), save)
    return name


def unpack(name: str, pieces: Iterable[tuple[str, bytes]]) -> None:
    """`pieces` are file names with their bytes, in order. They are not read if the cache has the files."""
    folders.ensure(tuned_folder(name), partial(_write, pieces))


def files(name: str) -> list[Path]:
    return [file for file in sorted(tuned_folder(name).iterdir()) if file.name != folders.CONTENTS]


def discard(spec: ModelSpec) -> None:
    """Let go of its runners first: Windows does not delete files that are mapped."""
    folders.discard(spec.folder)
    folders.discard(tuned_folder(spec.name))


def _write(pieces: Iterable[tuple[str, bytes]], target: Path) -> None:
    for name, piece in pieces:
        if name.endswith(KINDS):
            with (target / Path(name).name).open("ab") as file:
                file.write(piece)
    if not any(target.glob("*.safetensors")):
        raise ModelUnavailableError("The workspace has lost its fine-tuned encoder: restore a backup.")
