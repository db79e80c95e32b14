"""The photos that reviews link to. A link is a stranger's text, so it may only lead to public hosts."""

import ipaddress
import socket
from collections.abc import Callable, Container, Iterable, Iterator, Sequence

import httpx

from tdi_core.errors import InputError
from tdi_core.ingest import limits
from tdi_core.ingest.records import Photo, Review, Skipped
from tdi_core.ingest.sources import web
from tdi_core.running.progress import Progress, silent

STEP = "Downloading photos"
GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")
NAT64 = ipaddress.ip_network("64:ff9b::/96")
Resolver = Callable[[str], Sequence[str]]


def addresses(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def download(
    reviews: Iterable[Review],
    *,
    known_links: Container[str] = frozenset(),
    progress: Progress = silent,
    resolve: Resolver = addresses,
    transport: httpx.BaseTransport | None = None,
) -> Iterator[Photo | Skipped]:
    """One record for each new link. A photo takes its review's attraction, date, visitor and origin."""
    wanted = {link: review for review in reviews for link in review.photo_links if link not in known_links}
    # No proxy, which would look the host up again; no reuse of a connection made for another host.
    with httpx.Client(
        transport=transport,
        trust_env=False,
        limits=httpx.Limits(max_keepalive_connections=0),
        timeout=web.WAIT_SECONDS,
        headers=web.UNCOMPRESSED,
    ) as client:
        for done, (link, review) in enumerate(wanted.items(), 1):
            try:
                with web.time_limit() as trace:
                    photo = _follow(client, resolve, _photo(link, review), trace)
                yield photo
            except web.FAILURES as error:
                yield Skipped(link, web.reason(error))
            progress(STEP, done, len(wanted))


def _photo(link: str, review: Review) -> Photo:
    return Photo(
        hash="",
        attraction=review.attraction,
        file=link,
        source="visitor",
        image=None,
        date=review.date,
        visitor=review.visitor,
        origin=review.origin,
        trip_type=review.trip_type,
        link=link,
        review=review.external_id or review.link,
    )


def _follow(client: httpx.Client, resolve: Resolver, photo: Photo, trace: object) -> Photo:
    url = httpx.URL(photo.file)
    for _ in range(limits.REDIRECTS + 1):
        if url.scheme not in ("http", "https") or not url.host:
            raise InputError("Only http and https links are downloaded.")
        host = url.raw_host.decode()
        found = resolve(host)
        if not found or not all(map(is_public, found)):
            raise InputError(f"{host} is not a public address, so nothing is downloaded from it.")
        client.cookies.clear()
        # Connect to the address that was checked: a second lookup could give another.
        with client.stream(
            "GET",
            url.copy_with(host=found[0]),
            headers={"Host": url.netloc.decode()},
            extensions={"sni_hostname": host, "trace": trace},
        ) as response:
            if not response.has_redirect_location:
                return web.with_content(photo, response)
            url = url.join(response.headers["Location"])
    raise InputError(f"The link redirects more than {limits.REDIRECTS} times.")


def is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv4Address):
        return address.is_global and not address.is_multicast
    if address in NAT64:  # how networks without IPv4 reach it
        return is_public(str(ipaddress.IPv4Address(address.packed[-4:])))
    return address in GLOBAL_UNICAST and address.is_global and not address.sixtofour
