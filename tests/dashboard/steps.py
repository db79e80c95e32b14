"""What a person does in the browser. Each step ends when the server has answered it."""

import time

from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

PATIENCE = 90  # seconds


def watch_runs(page):
    """Keep `page.awaits_run` true from the browser's asking for a run until the server has ended one."""

    def sent(frame):
        page.awaits_run |= BackMsg.FromString(frame).HasField("rerun_script")

    def received(frame):
        message = ForwardMsg.FromString(frame)
        if message.HasField("script_finished"):
            page.awaits_run = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN

    page.awaits_run = False
    page.on("websocket", lambda socket: (socket.on("framesent", sent), socket.on("framereceived", received)))


def settle(page):
    deadline, awaited = time.monotonic() + PATIENCE, True
    while awaited:  # a widget tells the server in the task after its click
        page.evaluate("new Promise((done) => setTimeout(() => requestAnimationFrame(done)))")
        awaited = page.awaits_run
        assert time.monotonic() < deadline
    expect(page.locator("[data-testid=stApp][data-test-script-state=notRunning]")).to_be_visible()
    expect(page.get_by_test_id("stException")).to_have_count(0)


def page_links(page, name):
    return page.locator(".st-key-pages").get_by_role("link").filter(has_text=name)


def go(page, name, heading=None):
    page_links(page, name).click()
    expect(page.get_by_role("heading", name=heading or name, level=1)).to_be_visible()
    settle(page)


def press(page, name):
    page.get_by_role("button", name=name).first.click()
    settle(page)


def choose(page, label, option, within=None):
    box = (within or page).get_by_role("combobox", name=label).first
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option).first.click()
    settle(page)


def close_dialog(page):
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    settle(page)
