"""Reading a photo from a response, within the limits of size and time."""

import time
from dataclasses import replace

import httpx

from tdi_core.errors import InputError
from tdi_core.ingest import limits
from tdi_core.ingest.decode import decode
from tdi_core.ingest.keys import content_hash
from tdi_core.ingest.records import Photo

WAIT_SECONDS = 10  # for a connection, and for each next piece of an answer
# A compressed answer could unpack past the size limit in one step, and photos gain nothing from it.
UNCOMPRESSED = {"Accept-Encoding": "identity"}
FAILURES = (InputError, httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError)


def deadline() -> float:
    return time.monotonic() + limits.DOWNLOAD_SECONDS


def check_time(until: float) -> None:
    if time.monotonic() > until:
        raise InputError(f"The download took more than {limits.DOWNLOAD_SECONDS} seconds.")


def with_content(photo: Photo, response: httpx.Response, until: float) -> Photo:
    """`photo` with the hash and image of what a streamed response holds."""
    if response.status_code != httpx.codes.OK:
        raise InputError(f"The server answered {response.status_code} {response.reason_phrase}.")
    if response.headers.get("Content-Encoding", "identity") != "identity":
        raise InputError("The server sent a compressed page instead of a photo.")
    data = bytearray()
    for chunk in response.iter_bytes():
        data += chunk
        limits.check(
            len(data), limits.DOWNLOAD_BYTES, "bytes or more", "save it yourself and import the file"
        )
        check_time(until)
    return replace(photo, hash=content_hash(bytes(data)), image=decode(bytes(data)))


def reason(error: Exception) -> str:
    return (
        str(error)
        if isinstance(error, InputError)
        else f"The download failed ({str(error) or type(error).__name__})."
    )
