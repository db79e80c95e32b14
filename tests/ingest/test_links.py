"""The guard is tested with a stubbed resolver and transport: none of these addresses is contacted."""

import contextlib
import time

import httpx
import pytest

from tdi_core.ingest import limits
from tdi_core.ingest.records import Review
from tdi_core.ingest.sources import links

PUBLIC = "93.184.216.34"


def review(*photo_links):
    return Review("Fort", "a.csv", "", date="2024-05", external_id="r1", photo_links=photo_links)


def download(link, answer, resolve=lambda host: [PUBLIC]):
    requests = []
    transport = httpx.MockTransport(lambda request: requests.append(request) or answer(request))
    [record] = links.download([review(link)], resolve=resolve, transport=transport)
    return record, requests


def test_the_checked_address_is_the_one_used(picture):
    rebinding = iter([[PUBLIC], ["127.0.0.1"]])
    link = "https://photos.example:8443/a.jpg"
    photo, [request] = download(
        link, lambda _: httpx.Response(200, content=picture()), lambda _: next(rebinding)
    )
    assert str(request.url) == f"https://{PUBLIC}:8443/a.jpg"
    assert (request.headers["Host"], request.extensions["sni_hostname"]) == (
        "photos.example:8443",
        "photos.example",
    )
    assert (photo.attraction, photo.date, photo.review, photo.link) == ("Fort", "2024-05", "r1", link)
    assert photo.image.width == 40


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.1.2.3",
        "169.254.1.1",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "fd00::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "2002:a00:1::",
    ],
)
def test_private_addresses_are_refused_after_a_redirect_too(address):
    hosts = {"public.example": [PUBLIC], "inside.example": [PUBLIC, address]}
    redirect = httpx.Response(302, headers={"Location": "http://inside.example/a.jpg"})
    for host, sent in (("inside.example", 0), ("public.example", 1)):
        skipped, requests = download(f"http://{host}/a.jpg", lambda _: redirect, hosts.get)
        assert "not a public address" in skipped.reason and len(requests) == sent


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (
            lambda _: httpx.Response(302, headers={"Location": "ftp://photos.example/a"}),
            "Only http and https",
        ),
        (lambda _: httpx.Response(302, headers={"Location": "/again"}), "more than 5 times"),
        (lambda _: httpx.Response(404), "404 Not Found"),
        (lambda _: httpx.Response(200, text="<html>"), "not a JPEG"),
        (lambda _: httpx.Response(200, content=iter(lambda: bytes(1_000_000), None)), "limit is 20,000,000"),
        (lambda _: httpx.Response(200, headers={"Content-Encoding": "gzip"}, content=iter([])), "compressed"),
    ],
)
def test_failures_are_explained(answer, reason):
    assert reason in download("http://photos.example/a.jpg", answer)[0].reason


def test_known_links_are_left_alone():
    link = "http://photos.example/a.jpg"
    assert not list(links.download([review(link)], known_links={link}, resolve=lambda host: []))


def test_a_dripping_server_is_cut_off(serve, monkeypatch):
    def drip(handler):
        with contextlib.suppress(OSError):
            for byte in b"HTTP/1.1 200 OK\r\nSlow: " + b"x" * 1000:
                handler.wfile.write(bytes([byte]))
                time.sleep(0.01)

    monkeypatch.setattr(limits, "DOWNLOAD_SECONDS", 0.2)
    monkeypatch.setattr(links, "is_public", "127.0.0.1".__eq__)
    [skipped] = links.download([review(serve(drip))])
    assert "took more than" in skipped.reason
