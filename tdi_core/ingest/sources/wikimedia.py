"""Requests to Wikimedia's servers, made as it asks: signed, one at a time, and waiting when told to."""

import contextlib
import email.utils
import re
import time
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import httpx

from tdi_core.errors import InputError, TdiError
from tdi_core.ingest import limits
from tdi_core.ingest.sources import web
from tdi_core.version import VERSION

PAUSE = 0.35  # seconds before each request, to stay under 200 a minute
ATTEMPTS = 4
LONGEST_WAIT = 120
BUSY_STATUSES = (429, 502, 503, 504)
BUSY_CODES = ("maxlag", "ratelimited", "internal_api_error")  # these arrive as HTTP 200
QUERY = {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5"}
ADDRESS = re.compile(r"(?:\S@|https?://)((?:[a-z0-9-]+\.)+[a-z][a-z0-9-]+)")
# RFC 2606 keeps these names for examples and tests, so nobody can be reached at them.
EXAMPLE_HOST = re.compile(r"(^|\.)example(\.|$)|\.(test|invalid|localhost)$")
Json = dict[str, Any]
Result = TypeVar("Result")


class CommonsUnavailableError(TdiError):
    """Commons cannot be reached, or keeps asking us to wait."""


class CommonsForbiddenError(TdiError):
    """Commons turns us away, and waiting will not change that."""


class QueryError(InputError):
    """The API's own refusal of a query."""

    def __init__(self, code: str, info: str) -> None:
        super().__init__(f"Commons refused the request: {info}")
        self.code = code


class Wikimedia:
    def __init__(self, api: str, contact: str, sleep: Callable[[float], None]) -> None:
        self.api, self.sleep, self.wait = httpx.URL(api), sleep, PAUSE
        self.client = httpx.Client(
            headers={"User-Agent": _user_agent(contact.strip())},
            # The API may render 50 files' pages for their credits before it sends a byte.
            timeout=httpx.Timeout(limits.DOWNLOAD_SECONDS, connect=web.WAIT_SECONDS),
            limits=httpx.Limits(max_keepalive_connections=0),  # web.time_limit sees only new connections
            follow_redirects=True,
            max_redirects=limits.REDIRECTS,
            event_hooks={"request": [self._check_host]},
        )

    def close(self) -> None:
        self.client.close()

    def query(self, parameters: dict[str, str]) -> Iterator[Json]:
        """The `query` part of each answer, until there is nothing to continue."""
        position: Json | None = {}
        while position is not None:
            try:
                answer = self.get(self.api.copy_merge_params(QUERY | parameters | position), _json)
            except (httpx.HTTPError, ValueError) as error:
                raise CommonsUnavailableError(
                    "The answer from Commons could not be read: fetch again later."
                ) from error
            if "error" in answer:
                raise QueryError(answer["error"]["code"], answer["error"].get("info", ""))
            yield answer.get("query", {})
            position = answer.get("continue")

    def get(
        self,
        url: httpx.URL | str,
        read: Callable[[httpx.Response], Result],
        headers: dict[str, str] | None = None,
    ) -> Result:
        """What `read` makes of the streamed response, asked for again for as long as it is polite to."""
        for attempt in range(ATTEMPTS):
            self.sleep(self.wait if not attempt else max(self.wait, 5 * 2 ** (attempt - 1)))
            self.wait = PAUSE
            with (
                contextlib.suppress(httpx.TransportError, web.TooSlowError),
                web.time_limit() as trace,
                self.client.stream("GET", url, headers=headers, extensions={"trace": trace}) as response,
            ):
                if response.status_code == httpx.codes.FORBIDDEN:
                    raise CommonsForbiddenError(
                        "Commons refused access (403): check your contact address, or use another network."
                    )
                if not _is_busy(response):
                    return read(response)
                asked = _retry_after(response)
                self.wait = min(max(PAUSE, asked), LONGEST_WAIT)
                if asked > LONGEST_WAIT:
                    break
        raise CommonsUnavailableError(
            "Commons is busy or cannot be reached: fetch again later, and only what is missing is downloaded."
        )

    def _check_host(self, request: httpx.Request) -> None:
        url = request.url
        on_wikimedia = url.scheme == "https" and url.host.endswith(".wikimedia.org")
        if not on_wikimedia and (url.scheme, url.netloc) != (self.api.scheme, self.api.netloc):
            raise InputError("Commons pointed to a server that is not its own, so nothing was downloaded.")


def _user_agent(contact: str) -> str:
    hosts = ADDRESS.findall(contact.lower())
    if not (hosts and contact.isascii() and contact.isprintable()):
        raise InputError(
            "Wikimedia asks who is fetching: give your e-mail address, or a web page with https://."
        )
    if any(map(EXAMPLE_HOST.search, hosts)):
        raise InputError(f"{contact} is only an example: give an address at which Wikimedia can reach you.")
    return f"TDI/{VERSION} ({contact}) httpx/{httpx.__version__}"


def _json(response: httpx.Response) -> Json:
    response.raise_for_status().read()
    return response.json()


def _is_busy(response: httpx.Response) -> bool:
    code = response.headers.get("MediaWiki-API-Error", "")
    return response.status_code in BUSY_STATUSES or code.startswith(BUSY_CODES)


def _retry_after(response: httpx.Response) -> float:
    value = response.headers.get("Retry-After", "")
    if value.isdecimal():
        return int(value)
    date = email.utils.parsedate_tz(value)
    return email.utils.mktime_tz(date) - time.time() if date else 0
