"""The dashboard in Chromium, and the finder, on the large workspace.

Each part starts its own `tdi serve` on loopback. A change is timed twice. "Drawn" runs from the click until
the script has ended and all charts, and the photos in view, are there: it includes the browser's work, on
the same cores. "Server" is the processor time that the server spent meanwhile, on the script and on sending.
"""

import asyncio
import contextlib
import os
import random
import shutil
import socket
import tempfile
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from functools import partial, wraps
from pathlib import Path

import httpx
import numpy as np
import psutil
from playwright.async_api import Browser, Page, async_playwright
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks import photo_sets
from benchmarks.speed.large import LARGE
from benchmarks.speed.timing import TDI, Row, seconds
from tdi_core import Selection, Workspace
from tdi_core.sections import documents

PAGES = ("Overview", "Attraction", "Compare", "Topics", "Reviews", "Search", "Classify", "Curate", "Data")
# For each page, a filter that none before it had. Those that keep most rows cost most.
FILTERS = {
    "Overview": ("Language", "English"),
    "Attraction": ("Season", "Jun–Aug"),
    "Compare": ("Trip type", "Family"),
    "Topics": ("Day or night (photos)", "Day"),
    "Reviews": ("Day or night (photos)", "Night"),
}
BROWSERS, LOAD_SECONDS, READING_SECONDS = 10, 120, (5, 15)
STOPWATCH = """for (const name of ["click", "change", "keydown"])
    addEventListener(name, (event) => (window.began = event.timeStamp), true);"""
DRAWN = """() => document.querySelector("[data-test-script-state=notRunning]")
    && !document.querySelector("[data-stale=true], [data-testid=stSkeleton]")
    && !document.querySelector("[data-testid=stVegaLiteChart]:not(:has(svg, canvas))")
    && [...document.images].every((img) => img.complete || img.getBoundingClientRect().top > innerHeight)
    && performance.now() - (window.began ?? 0)"""


class Dashboard:
    """A cold server, and a Chromium to visit it."""

    def __init__(self, server: psutil.Process, address: str, browser: Browser) -> None:
        self.server, self.address, self.browser = server, address, browser
        self.finished: dict[Page, asyncio.Event] = defaultdict(asyncio.Event)

    async def open(self) -> tuple[Page, tuple[float, float]]:
        """A visitor with an empty cache, and the timing of their first page."""
        page = await self.browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(40_000)
        await page.add_init_script(STOPWATCH)

        def receive(frame: bytes) -> None:
            message = ForwardMsg.FromString(frame)
            if (
                message.HasField("script_finished")
                and message.script_finished == message.FINISHED_SUCCESSFULLY
            ):
                self.finished[page].set()

        page.on("websocket", lambda stream: stream.on("framereceived", receive))
        return page, await self.time(page, lambda: page.goto(self.address))

    async def time(self, page: Page, act: Callable[[], Awaitable[object]]) -> tuple[float, float]:
        """Seconds until drawn, and the server's. It fails if the page shows an error."""
        spent = sum(self.server.cpu_times()[:2])
        self.finished[page].clear()
        await act()
        await asyncio.wait_for(self.finished[page].wait(), 60)
        drawn = await (await page.wait_for_function(DRAWN, polling=20)).json_value()
        spent = sum(self.server.cpu_times()[:2]) - spent
        assert not await page.locator("[data-testid=stException], [data-testid=stAlertContentError]").count()
        return drawn / 1000, spent

    async def go(self, page: Page, name: str) -> tuple[float, float]:
        return await self.time(page, page.locator(".st-key-pages a").filter(has_text=name).first.click)

    async def choose(self, page: Page, box: str, option: str) -> tuple[float, float]:
        await page.get_by_role("combobox", name=box).first.fill(option)
        return await self.time(page, page.get_by_role("option", name=option, exact=True).click)

    def peak(self) -> float:
        status = Path(f"/proc/{self.server.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e9


@contextlib.asynccontextmanager
async def dashboard(workspace: Path) -> AsyncIterator[Dashboard]:
    """It fails if the server logs a traceback."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [TDI, "-w", workspace, "serve", "--port", str(port)]
    chromium = os.environ.get("TDI_CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking"]
        )
        with tempfile.TemporaryFile("w+") as log, psutil.Popen(command, stdout=log, stderr=log) as server:
            try:
                while not _answers(f"http://127.0.0.1:{port}/_stcore/health"):
                    assert server.poll() is None
                    await asyncio.sleep(0.1)
                yield Dashboard(server, f"http://127.0.0.1:{port}", browser)
            finally:
                server.kill()
                log.seek(0)
                assert "Traceback" not in (said := log.read()), said


def _answers(url: str) -> bool:
    with contextlib.suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False).is_success
    return False


def served(part: Callable[[Dashboard], AsyncIterator[Row]]) -> Callable[[], list[Row]]:
    async def rows() -> list[Row]:
        async with dashboard(LARGE) as board:
            return [row async for row in part(board)]

    return wraps(part)(lambda: asyncio.run(rows()))


def _medians(what: str, *timings: tuple[float, float]) -> Row:
    drawn, server = np.median(timings, axis=0)
    return Row(what, drawn, server_seconds=server)


def _attractions() -> list[str]:
    return Workspace(LARGE).status().attractions.attraction.tolist()


@served
async def pages(board: Dashboard) -> AsyncIterator[Row]:
    """The first page is opened the moment the server answers. Only "again" repeats anything."""
    page, first = await board.open()
    timings = defaultdict(list, {"the first page": [first]})
    for name in PAGES[1:]:
        timings[f"{name}, first visit"].append(await board.go(page, name))
    for name in FILTERS:
        timings[f"{name}, again"].append(await board.go(page, name))
    await board.go(page, "Attraction")
    for name in _attractions()[-3:]:
        timings["another attraction"].append(await board.choose(page, "Attraction", name))
    for name, (box, option) in FILTERS.items():
        await board.go(page, name)
        await page.get_by_test_id("stPopoverButton").filter(has_text="Visitors").click()
        timings[f"{name}, a new filter"].append(await board.choose(page, box, option))
        for _ in ("the list", "the filters"):
            await page.mouse.click(5, 500)
        await board.time(page, page.get_by_role("button", name="Clear filters").click)
    for what, taken in timings.items():
        yield _medians(what, *taken)
    yield Row("the server, after browsing", peak_gb=board.peak())


@served
async def uploads(board: Dashboard) -> AsyncIterator[Row]:
    """Photos of the workspace's attractions and of other places, one at a time. Then a search in words."""
    page, _first = await board.open()
    await board.go(page, "Classify")

    async def upload(photo: Path) -> tuple[float, float]:
        timing = await board.time(page, lambda: page.locator("input[type=file]").set_input_files(photo))
        assert await page.get_by_text("The nearest known photos").count() == 1
        await board.time(page, page.get_by_test_id("stFileChipDeleteBtn").get_by_role("button").click)
        return timing

    known, unknown = photo_sets.files("indonesia")[::200], photo_sets.files("vietnam")[:5]
    yield _medians("the first upload", await upload(known[0]))
    for what, photos in (("upload of a known place", known[1:]), ("upload of an unknown place", unknown)):
        yield _medians(what, *[await upload(photo) for photo in photos])
    yield Row("the server, after uploads", peak_gb=board.peak())
    await board.go(page, "Search")
    box = page.get_by_role("textbox", name="Words")
    for words in ("a temple", "a bridge at sunset"):
        await box.fill(words)
        timing = await board.time(page, lambda: box.press("Enter"))
    yield _medians("the Search page, in words", timing)
    yield Row("the server, after uploads and a search in words", peak_gb=board.peak())


@served
async def load(board: Dashboard) -> AsyncIterator[Row]:
    """Each browser reads for a while, then goes to another page, and on Attraction to any attraction."""
    names, taken = _attractions(), []

    async def browse(page: Page, chance: random.Random, until: float) -> None:
        here, unseen = "Overview", chance.sample(names[1:], len(names) - 1)
        await asyncio.sleep(chance.uniform(0, READING_SECONDS[1]))
        while time.monotonic() < until:
            if here == "Attraction" and unseen and chance.random() < 0.5:
                taken.append((await board.choose(page, "Attraction", unseen.pop()))[0])
            else:
                here = chance.choice([name for name in FILTERS if name != here])
                taken.append((await board.go(page, here))[0])
            await asyncio.sleep(min(chance.uniform(*READING_SECONDS), until - time.monotonic()))

    visitors = [(await board.open())[0] for _ in range(BROWSERS)]
    until = time.monotonic() + LOAD_SECONDS
    await asyncio.gather(*(browse(page, random.Random(seed), until) for seed, page in enumerate(visitors)))
    what = f"{BROWSERS} browsers, {len(taken)} changes without an error"
    yield Row(f"{what}: median", np.median(taken))
    yield Row(f"{what}: 95% within", np.percentile(taken, 95), peak_gb=board.peak())


def queries() -> Iterator[Row]:
    """Through the Python API, warm. The edit is undone."""
    workspace = Workspace(LARGE)
    known, unknown = photo_sets.files("indonesia")[0], photo_sets.files("vietnam")[0]
    finder = workspace.finder()
    like = finder.search("temple")[0].hash
    attraction, photos = next(iter(workspace.export("photos").groupby("attraction").hash))

    def edit() -> None:
        with workspace.curate(attraction) as curator:
            curator.create("Picked", photos[:3])
        assert "Picked" in set(workspace.export("categories").category)
        workspace.finder().classify(known)

    for what, work, times in (
        ("search in words", lambda: finder.search("a bridge at sunset"), 9),
        ("more like this", lambda: finder.search(like=like), 9),
        ("search by a known photo", lambda: finder.search(photo=known), 9),
        ("classify an unknown photo", lambda: finder.classify(unknown), 9),
        ("an edit, new shares and a new answer", edit, 1),
        ("export categories", lambda: workspace.export("categories"), 1),
        ("export aspects", lambda: workspace.export("aspects"), 1),
        ("export reviews", lambda: workspace.export("reviews"), 1),
    ):
        yield Row(what, seconds(work, times))
    with workspace.curate(attraction) as curator:
        curator.undo()


def selections() -> Iterator[Row]:
    """Through the Python API: all the sections of a selection that is new, and then its reports."""
    workspace, name = Workspace(LARGE), _attractions()[-1]
    yield Row("opening the workspace", seconds(workspace.results))
    british = Selection(origin="GB")
    for what, chosen in {
        "everything": [Selection()],
        "an attraction": [Selection(attraction=name)],
        "a year": [Selection(start=2018, end=2018)],
        "a large market": [Selection(language="en")],
        "a market against everyone else": [british, british.but(others=True)],
        "two years": [Selection(start=year, end=year) for year in (2016, 2017)],
        "six attractions": [Selection(attraction=one) for one in _attractions()[:6]],
    }.items():

        def sections(chosen: list[Selection] = chosen) -> None:
            results = workspace.results(chosen[0])
            documents.of(results.against(*chosen[1:]) if chosen[1:] else results)

        yield Row(what, seconds(sections))
    for kind, year in (("pptx", 2013), ("xlsx", 2014), ("html", 2015)):
        yield Row(
            f"a new selection as {kind}", seconds(partial(workspace.document, kind, Selection(start=year)))
        )
