"""Against a loopback server that pages, repeats, throttles and lags as Commons does."""

import json
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from tdi_core.errors import InputError
from tdi_core.ingest.commons import CommonsUnavailableError, fetch

CONTACT = "office@example.org"
ANSWERS = {
    "Category:Old Fort": [["File:A.jpg", "File:Plan.svg", "Category:Gate"], ["File:A.jpg", "File:B.jpg"]],
    "Category:Gate": [["Category:Old Fort", "Category:Hinges", "File:B.jpg", "File:C.jpg", "File:Gone.jpg"]],
    "Category:Hinges": [["File:D.jpg"]],
}
METADATA = {
    "Artist": {"value": '<a href="//example.org">Fort &amp; Pier Trust</a>'},
    "LicenseShortName": {"value": "CC BY-SA 4.0"},
    "DateTimeOriginal": {"value": 'May 2019<div style="display: none;">date QS:P571,+2019-05-00</div>'},
}
THROTTLED = (429, "text/html", b"<html>Too many requests</html>", "7")
LAGGING = (200, "application/json", b'{"error": {"code": "maxlag", "info": "Waiting"}}', "5")


@pytest.fixture
def commons(serve, picture):
    state = SimpleNamespace(troubles=[], requests=[], waits=[])

    def page(title):
        if title.startswith("Category:"):
            return {"ns": 14, "title": title}
        info = {
            "mime": "image/svg+xml" if title.endswith(".svg") else "image/jpeg",
            "thumburl": f"{address}/thumb/{title}",
            "descriptionurl": f"{address}/wiki/{title}",
            "extmetadata": METADATA if title == "File:A.jpg" else [],
        }
        return {"ns": 6, "title": title, "imageinfo": [info]}

    def content(path):
        if path.startswith("/thumb/"):
            return 404 if "Gone" in path else 200, "image/jpeg", picture(), None
        query = dict(parse_qsl(urlsplit(path).query))
        answers, at = ANSWERS.get(query["gcmtitle"], []), int(query.get("gcmcontinue", 0))
        body = {"query": {"pages": list(map(page, answers[at]))}} if answers else {}
        if at + 1 < len(answers):
            body["continue"] = {"gcmcontinue": str(at + 1), "continue": "gcmcontinue||"}
        return 200, "application/json", json.dumps(body).encode(), None

    def answer(handler):
        state.requests.append((handler.path, handler.headers["User-Agent"]))
        status, kind, body, wait = (state.troubles and state.troubles.pop(0)) or content(handler.path)
        handler.send_response(status)
        handler.send_header("Content-Type", kind)
        if wait:
            handler.send_header("Retry-After", wait)
        handler.end_headers()
        handler.wfile.write(body)

    address = serve(answer)
    defaults = {"contact": CONTACT, "api": f"{address}/w/api.php", "sleep": state.waits.append, "depth": 1}
    state.fetch = lambda name="category:Old_Fort", **options: fetch(name, **defaults | options)
    return state


def test_each_photo_comes_once_with_its_credit(commons):
    commons.troubles += [LAGGING, None, THROTTLED, None, None, THROTTLED]
    first, second, third, gone = commons.fetch()
    assert [first.file, second.file, third.file] == ["A.jpg", "B.jpg", "C.jpg"]
    assert (first.attraction, first.date, first.image.width) == ("Old Fort", "2019-05", 40)
    assert (first.credit, first.licence) == ("Fort & Pier Trust", "CC BY-SA 4.0")
    assert (second.credit, second.licence, second.date) == (None, None, None)
    assert "404" in gone.reason
    assert [wait for wait in commons.waits if wait > 1] == [5, 7, 7]
    assert len(commons.waits) == len(commons.requests) and min(commons.waits) >= 60 / 200
    assert all(CONTACT in agent for _, agent in commons.requests)


def test_a_stopped_fetch_resumes(commons):
    records = commons.fetch(limit=3)
    first = next(records)
    commons.troubles += 5 * [THROTTLED]
    with pytest.raises(CommonsUnavailableError, match="later"):
        next(records)
    commons.requests.clear()
    assert [photo.file for photo in commons.fetch(limit=3, known_links={first.link})] == ["B.jpg", "C.jpg"]
    assert sum("/thumb/" in path for path, _ in commons.requests) == 2


def test_mistakes(commons):
    with pytest.raises(InputError, match="--contact"):
        list(commons.fetch(contact="me"))
    assert not commons.requests
    with pytest.raises(InputError, match='no photos in "Category:Nowhere"'):
        list(commons.fetch("Nowhere"))
