"""What a model's name can be: a folder, a hub name with or without #REVISION, or a fine-tuned encoder's."""

import re
from pathlib import Path

# What these names mean without a revision, and what version 0.2 made its vectors with. They never change:
# to move a default on, give its setting a #COMMIT.
REVISIONS = {
    "facebook/dinov2-small": "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    "google/siglip2-base-patch16-224": "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}


def split(name: str) -> tuple[str, str | None]:
    """A hub name's repository, and its revision if that is known."""
    repository, _, revision = name.partition("#")
    return repository, revision or REVISIONS.get(repository)


def join(repository: str, revision: str | None) -> str:
    """The shortest name for that revision."""
    return repository if revision == REVISIONS.get(repository) else f"{repository}#{revision}"


def is_pinned(name: str) -> bool:
    """False for a hub name whose files can change under it. A folder's changes show in its identity."""
    return Path(name).is_dir() or is_tuned(name) or bool(re.fullmatch("[0-9a-f]{40}", split(name)[1] or ""))


def tuned(token: str) -> str:
    """`token` is 32 hexadecimal digits."""
    return f"fine-tuned-{token}"


def is_tuned(name: str) -> bool:
    return bool(re.fullmatch(tuned("[0-9a-f]{32}"), name))
