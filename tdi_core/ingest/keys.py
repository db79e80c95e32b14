"""The hashes that stand for photos, visitors and reviews."""

import hashlib


def content_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def salted(salt: str, *parts: object) -> str:
    return content_hash("\x1f".join(map(str, (salt, *parts))).encode())


def visitor_key(salt: str, name: str) -> str | None:
    return salted(salt, "visitor", name.casefold()) if name else None
