"""Against a loopback server that pages, refuses, throttles and stalls as MediaWiki's API does."""

import contextlib
import functools
import json
import threading
from collections import Counter
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, unquote, urlsplit

import pytest

from tdi_core import Workspace
from tdi_core.errors import InputError
from tdi_core.ingest import limits
from tdi_core.ingest.keys import visitor_key
from tdi_core.ingest.records import Photo, Skipped
from tdi_core.ingest.sources import commons as fetching
from tdi_core.ingest.sources.wikimedia import ATTEMPTS, CommonsForbiddenError, CommonsUnavailableError
from tdi_core.store import facts
from tdi_core.store.database import connect
from tdi_core.version import VERSION

CONTACT = "office@old-fort.museum"
TYPES = {"jpg": "image/jpeg", "svg": "image/svg+xml", "pdf": "application/pdf"}


def reply(status, body=b"<html>No</html>", **headers):
    def send(handler):
        handler.send_response(status)
        for name, value in headers.items():
            handler.send_header(name.replace("_", "-"), value)
        handler.end_headers()
        handler.wfile.write(body)

    return send


def api_error(code, info="No.", **headers):
    body = json.dumps({"error": {"code": code, "info": info}}).encode()
    return reply(200, body, MediaWiki_API_Error=code, **headers)


def trickle(handler):
    reply(200, b"")(handler)
    with contextlib.suppress(OSError):
        while not threading.Event().wait(0.01):
            handler.wfile.write(b" ")


def hang(handler):
    handler.rfile.read()  # until the client leaves


THROTTLED = reply(429, Retry_After="7")
LAGGING = api_error("maxlag", Retry_After="6")
FORBIDDEN = reply(403)


@dataclass
class Upload:
    title: str
    user: str = "Uploader"
    metadata: dict = field(default_factory=dict)
    scalable: bool = True
    reuploaded: bool = False


class StandIn:
    """The limits and errors are those of ApiQueryImageInfo and ApiQueryCategoryMembers."""

    def __init__(self, serve, picture):
        self.address, self.picture = serve(lambda handler: self.answer(handler)), picture
        self.members, self.uploads, self.pages, self.thumbnails = {}, {}, {}, {}
        self.troubles, self.requests, self.waits = [], [], []

    def add(self, category, *names, user="Uploader", scalable=True, reuploaded=False, **metadata):
        for name in names:
            title = name if name.startswith("Category:") else f"File:{name}"
            self.members.setdefault(f"Category:{category}", []).append(title)
            self.uploads.setdefault(title, Upload(title, user, metadata, scalable, reuploaded))

    def fetch(self, name="Old Fort", **options):
        defaults = {"contact": CONTACT, "salt": "salt", "api": f"{self.address}/w/api.php"}
        return fetching.fetch(name, sleep=self.waits.append, **defaults | options)

    def downloads(self):
        return [unquote(path).removeprefix("/thumb/File:") for path, _ in self.requests if "/thumb/" in path]

    def answer(self, handler):
        self.requests.append((handler.path, handler.headers["User-Agent"]))
        url = urlsplit(handler.path)
        if trouble := self.troubles and self.troubles.pop(0):
            trouble(handler)
        elif url.path.startswith("/thumb/"):
            name = unquote(url.path).removeprefix("/thumb/File:")
            self.thumbnails.get(name, reply(200, self.picture(comment=name)))(handler)
        else:
            self.query(dict(parse_qsl(url.query)))(handler)

    def query(self, asked):
        if "titles" in asked:
            return reply(200, json.dumps({"query": self.category_page(asked)}).encode())
        titles, onward = list(self.uploads), {}
        if "pageids" in asked:
            chosen = [titles[int(number)] for number in asked["pageids"].split("|")]
            if len(chosen) > 50:
                return api_error("toomanyvalues")
        elif set(asked["gcmtitle"]) & set("[]{}|<>"):
            return api_error("invalidtitle", f'Bad title "{asked["gcmtitle"]}".')
        else:
            members, start = sorted(self.members.get(asked["gcmtitle"], [])), int(asked.get("gcmcontinue", 0))
            end = start + min(int(asked["gcmlimit"]), 500)
            chosen = members[start:end]
            onward = {"gcmcontinue": str(end)} if end < len(members) else {}
        files = [self.uploads[title] for title in chosen if title.startswith("File:")]
        if "iiurlwidth" in asked and not all(file.scalable for file in files):
            return api_error("urlparamnormal")
        if len(files) == 1 and files[0].reuploaded and "iistart" not in asked:
            onward = {"iistart": "2010-01-01T00:00:00Z"}  # a lone file continues into its history
        pages = [
            {"pageid": titles.index(title), "title": title} | self.facts(title, asked) for title in chosen
        ]
        body = {"query": {"pages": pages}} if pages else {}
        return reply(200, json.dumps(body | ({"continue": onward} if onward else {})).encode())

    def facts(self, title, asked):
        if title.startswith("Category:"):
            return {"ns": 14}
        file, wanted = self.uploads[title], asked["iiprop"].split("|")
        fields = asked.get("iiextmetadatafilter", "").split("|")
        metadata = {name: {"value": value} for name, value in file.metadata.items() if name in fields}
        known = {"mime": TYPES[title[-3:]], "user": file.user, "extmetadata": metadata or []}
        info = {name: value for name, value in known.items() if name in wanted}
        if "url" in wanted:
            info["descriptionurl"] = f"{self.address}/wiki/{quote(title)}"
            if "iiurlwidth" in asked:
                info["thumburl"] = f"{self.address}/thumb/{quote(title)}" + (
                    "!old" if "iistart" in asked else ""
                )
        return {"ns": 6, "imageinfo": [info]}

    def category_page(self, asked):
        title = asked["titles"]
        text = self.pages.get(title)
        if text is None:
            return {"pages": [{"ns": 14, "title": title, "missing": True}]}
        if text.startswith("#REDIRECT") and "redirects" in asked:
            target = text.removeprefix("#REDIRECT [[:").removesuffix("]]")
            return {"redirects": [{"from": title, "to": target}], "pages": [{"ns": 14, "title": target}]}
        page = {"ns": 14, "title": title, "revisions": [{"slots": {"main": {"content": text}}}]}
        if "cat" in text.lower() and asked["clcategories"] == "Category:Category redirects":
            page["categories"] = [{"ns": 14, "title": asked["clcategories"]}]
        return {"pages": [page]}


@pytest.fixture
def commons(serve, picture):
    return StandIn(serve, picture)


def series(stem, count):
    return [f"{stem} {number:04}.jpg" for number in range(count)]


def names(records, kind=Photo):
    return sorted(record.file for record in records if isinstance(record, kind))


def test_each_photo_comes_once_with_its_credit(commons):
    commons.add(
        "Old Fort",
        "A.jpg",
        Artist='<a href="//example.org">Fort &amp; Pier Trust</a>',
        LicenseShortName="CC BY-SA 4.0",
        DateTimeOriginal='May 2019<div style="display: none;">date QS:P571,+2019-05-00</div>',
    )
    commons.add("Old Fort", "B.jpg", "Plan.svg", "Category:Gate")
    commons.add("Gate", "C.jpg", Artist="Gatekeeper", Attribution="© <b>Gate Archive</b>")
    commons.add("Gate", "B.jpg", "Category:Old Fort", "Category:Hinges")
    commons.add("Hinges", "D.jpg")
    commons.troubles += [LAGGING, None, THROTTLED]

    first, second, third = sorted(commons.fetch("category:Old_Fort", depth=1), key=lambda photo: photo.file)

    assert [first.file, second.file, third.file] == ["A.jpg", "B.jpg", "C.jpg"]
    assert (first.attraction, first.date, first.image.width) == ("Old Fort", "2019-05", 40)
    assert (first.credit, first.licence) == ("Fort & Pier Trust", "CC BY-SA 4.0")
    assert (second.credit, second.licence, second.date, second.visitor) == (None, None, None, None)
    assert (third.credit, third.visitor) == ("© Gate Archive", visitor_key("salt", "Gatekeeper"))
    assert [wait for wait in commons.waits if wait > 1] == [6, 7]
    assert len(commons.waits) == len(commons.requests) and min(commons.waits) >= 60 / 200
    assert all(agent.startswith(f"TDI/{VERSION} ({CONTACT})") for _, agent in commons.requests)


def test_the_photographer_is_the_visitor(commons, tmp_path, monkeypatch):
    commons.add("Old Fort", "A.jpg", Artist='<a href="//commons.wikimedia.org/wiki/User:Wall_walker">W.</a>')
    commons.add(
        "Old Fort", "B.jpg", Artist='By <a href="/w/index.php?title=User:Wall_walker&amp;redlink=1">me</a>'
    )
    commons.add("Old Fort", "C.jpg", Artist="wall walker")
    commons.add(
        "Old Fort", "D.jpg", Artist='Unknown author<span style="display: none;">Unknown author</span>'
    )
    local = functools.partial(fetching.fetch, api=f"{commons.address}/w/api.php", sleep=commons.waits.append)
    monkeypatch.setattr(fetching, "fetch", local)
    workspace = Workspace(tmp_path / "fort.db")

    assert workspace.fetch_commons("Old Fort", contact=CONTACT).photos == 4
    assert workspace.fetch_commons("Old Fort", contact=CONTACT).used == 0
    with connect(workspace.path) as db:
        visitors = [row[0] for row in db.execute("SELECT visitor FROM photos ORDER BY file")]
        assert visitors == [*3 * [visitor_key(facts.get(db, "salt"), "Wall walker")], None]


def test_the_sample_is_spread_over_photographers(commons):
    commons.add("Old Fort", *series("A series", 700), user="Keen", Artist="Keen")
    for number in range(9):  # a bot brings these over from another site
        commons.add("Old Fort", *series(f"Visit {number}", 2), user="Bot", Artist=f"Visitor {number}")
    counts = Counter(photo.credit for photo in commons.fetch(limit=20))
    assert list(counts.values()) == 10 * [2]


def test_the_sample_is_spread_over_the_category(commons):
    commons.add("Old Fort", *series("A", 200), *series("Z", 200), "Category:Gate")
    commons.add("Gate", *series("Gate", 200))
    counts = Counter(photo.file.split()[0] for photo in commons.fetch(limit=60))
    assert counts.total() == 60 and min(counts[stem] for stem in ("A", "Z", "Gate")) >= 12


def test_a_stopped_fetch_resumes_and_a_higher_limit_adds_the_difference(commons):
    commons.add("Old Fort", *series("Wall", 40))
    whole = list(commons.fetch(limit=8))
    stopped = commons.fetch(limit=8)
    kept = [next(stopped), next(stopped)]
    commons.troubles += 4 * ATTEMPTS * [THROTTLED]
    with pytest.raises(CommonsUnavailableError, match="later"):
        list(stopped)
    commons.requests.clear()

    rest = list(commons.fetch(limit=8, known_links={photo.link for photo in kept}))

    assert kept + rest == whole and len(commons.downloads()) == 6
    commons.add("Old Fort", *series("Moat", 5), user="Newcomer")
    assert len(list(commons.fetch(limit=12, known_links={photo.link for photo in whole}))) == 4


def test_a_file_that_cannot_be_scaled_costs_only_itself(commons):
    commons.add("Old Fort", *series("Wall", 60), reuploaded=True)
    commons.add("Old Fort", "Guide.pdf", "Broken.jpg", scalable=False)
    records = list(commons.fetch())
    assert names(records) == sorted(commons.downloads()) == series("Wall", 60)
    assert Skipped("Broken.jpg", "Commons cannot make a small copy of it.") in records and len(records) == 61


@pytest.mark.parametrize(
    ("trouble", "reason"),
    [
        (THROTTLED, "busy"),
        (reply(429, Retry_After="3600"), "busy"),
        (FORBIDDEN, "403"),
        (reply(404), "404"),
        (reply(500), "500"),
        (reply(200), "not a JPEG"),
        (lambda handler: None, "cannot be reached"),
    ],
)
def test_bad_thumbnails_cost_only_themselves_on_every_run(commons, trouble, reason):
    commons.add("Old Fort", *series("Wall", 9))
    order = [photo.file for photo in commons.fetch()]
    bad = [order[0], *order[2:7]]
    commons.thumbnails = dict.fromkeys(bad, trouble)

    records = list(commons.fetch())
    again = list(commons.fetch(known_links={one.link for one in records if isinstance(one, Photo)}))

    assert names(records) == sorted(set(order) - set(bad))
    assert names(records, Skipped) == names(again, Skipped) == sorted(bad)
    assert all(reason in skipped.reason for skipped in again)


@pytest.mark.parametrize("stall", [hang, trickle])
def test_a_stalled_server_is_left(commons, monkeypatch, stall):
    monkeypatch.setattr(limits, "DOWNLOAD_SECONDS", 0.1)
    commons.troubles += ATTEMPTS * [stall]
    with pytest.raises(CommonsUnavailableError, match="cannot be reached"):
        list(commons.fetch())


@pytest.mark.parametrize(
    ("trouble", "error"), [(THROTTLED, CommonsUnavailableError), (FORBIDDEN, CommonsForbiddenError)]
)
def test_a_server_that_refuses_every_thumbnail_is_left_alone(commons, trouble, error):
    commons.add("Old Fort", *series("Wall", 30))
    commons.thumbnails = dict.fromkeys(series("Wall", 30), trouble)
    with pytest.raises(error):
        list(commons.fetch())
    assert len(set(commons.downloads())) == fetching.REFUSALS_IN_A_ROW


def test_a_403_is_not_called_temporary(commons):
    commons.troubles.append(FORBIDDEN)
    with pytest.raises(CommonsForbiddenError, match="contact address") as refusal:
        list(commons.fetch())
    assert "later" not in str(refusal.value) and len(commons.requests) == 1


@pytest.mark.parametrize("trouble", [reply(200), reply(500)])
def test_an_unreadable_answer_is_explained(commons, trouble):
    commons.troubles.append(trouble)
    with pytest.raises(CommonsUnavailableError, match="could not be read"):
        list(commons.fetch())


@pytest.mark.parametrize(
    "text",
    [
        "#REDIRECT [[:Category:Old Fort]]",
        "{{Category redirect|Old Fort}}",
        "{{en|A fort}}\n{{category redirect | 1 = Category:Old_Fort | reason=renamed}}",
        "{{Seecat|reason=renamed|:Category:Old Fort}}",
        "{{Cat-red|Fortress}}",
    ],
)
def test_category_redirects_are_followed(commons, text):
    commons.pages = {
        "Category:Castle": text,
        "Category:Fortress": "{{Catredirect|Old Fort}}",
        "Category:Door": "{{Category redirect|Gate}}",
        "Category:Loop": "{{Category redirect|Loop}}",
        "Category:Old Fort": "{{Redirect|Keep}}",  # a note to readers, on a real category
    }
    commons.add("Castle", "Stray.jpg")
    commons.add("Old Fort", "A.jpg", "Category:Door", "Category:Loop")
    commons.add("Gate", "B.jpg")
    commons.add("Keep", "C.jpg")
    photos = list(commons.fetch("Castle", depth=1))
    assert names(photos) == ["A.jpg", "B.jpg", "Stray.jpg"]
    assert {photo.attraction for photo in photos} == {"Castle"}


def test_a_thumbnail_may_move_only_within_wikimedia(commons, serve):
    strayed = []
    commons.add("Old Fort", "Moved.jpg", "Away.jpg")
    commons.thumbnails = {
        "Moved.jpg": reply(301, Location="/thumb/File:Here.jpg"),
        "Away.jpg": reply(302, Location=serve(lambda handler: strayed.append(handler))),
    }
    records = list(commons.fetch())
    assert (names(records), names(records, Skipped), strayed) == (["Moved.jpg"], ["Away.jpg"], [])


@pytest.mark.parametrize(
    ("contact", "message"),
    [
        *[(contact, "who is fetching") for contact in ("", "me", "me@home", "https://", f"{CONTACT}\nX: 1")],
        *[(f"you@{host}", "only an example") for host in ("example.org", "Mail.EXAMPLE.com", "fort.test")],
        *[(f"https://{host}/us", "only an example") for host in ("www.example.net", "fort.invalid")],
    ],
)
def test_a_contact_that_reaches_nobody_is_refused(commons, contact, message):
    with pytest.raises(InputError, match=message) as refusal:
        list(commons.fetch(contact=contact))
    assert "--" not in str(refusal.value) and not commons.requests


@pytest.mark.parametrize(
    ("name", "message"),
    [("Nowhere", 'no photos in "Category:Nowhere"'), ("Fort|Gate", "Bad title"), (" ", "name of a category")],
)
def test_mistaken_names(commons, name, message):
    with pytest.raises(InputError, match=message):
        list(commons.fetch(name))
