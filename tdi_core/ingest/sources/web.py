"""Reading a photo from a response, within the limits of size and time."""

import contextlib
import socket
import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import httpx

from tdi_core.errors import InputError
from tdi_core.ingest import limits
from tdi_core.ingest.keys import content_hash
from tdi_core.ingest.photos.decode import decode
from tdi_core.ingest.records import Photo

WAIT_SECONDS = 10  # for a connection, and for each next piece of an answer
# A compressed answer could unpack past the size limit in one step, and photos gain nothing from it.
UNCOMPRESSED = {"Accept-Encoding": "identity"}
FAILURES = (InputError, httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, OverflowError)


class TooSlowError(InputError):
    """A download that was cut off at the time limit."""


@contextlib.contextmanager
def time_limit() -> Iterator[Callable[[str, dict[str, Any]], None]]:
    """Yields a callback for httpx's `trace` extension, and cuts the connections it sees when time is up.

    httpx limits only each wait, so a server that sends a byte now and then could hold it for hours.
    """
    sockets: list[socket.socket] = []
    expired = threading.Event()

    def cut() -> None:
        expired.set()
        for one in sockets:
            with contextlib.suppress(OSError):
                one.shutdown(socket.SHUT_RDWR)

    def trace(event: str, info: dict[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            sockets.append(info["return_value"].get_extra_info("socket").dup())  # TLS takes the original
            if expired.is_set():
                cut()

    timer = threading.Timer(limits.DOWNLOAD_SECONDS, cut)
    timer.start()
    try:
        yield trace
    except FAILURES:
        if not expired.is_set():
            raise
    finally:
        timer.cancel()
        for one in sockets:
            one.close()
    if expired.is_set():
        raise TooSlowError(f"The download took more than {limits.DOWNLOAD_SECONDS} seconds.")


def with_content(photo: Photo, response: httpx.Response) -> Photo:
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
    return replace(photo, hash=content_hash(bytes(data)), image=decode(bytes(data)))


def reason(error: Exception) -> str:
    return (
        str(error)
        if isinstance(error, InputError)
        else f"The download failed ({str(error) or type(error).__name__})."
    )
