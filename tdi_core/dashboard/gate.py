"""Who may see the dashboard, and who may edit. Every request passes here, WebSockets and media included."""

import html
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import quote, urlencode

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from tdi_core.dashboard import keys, launch, sign_in

ROLE_HEADER = "x-tdi-role"  # how the pages learn the role; whatever a browser sends under it is replaced
PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip", "true-client-ip", "cf-connecting-ip")
SIGN_IN_PATH = "/sign-in"
COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers keep one
POLICY_VIOLATION = 1008
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>TDI</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<body style="font: 1.1rem/1.5 system-ui, sans-serif; max-width: 34rem; margin: 15vh auto; padding: 1rem">
<h1 style="font-family: serif">{}</h1><p>{}</p>{}"""


class Role(StrEnum):
    owner = "owner"  # at this computer, on a dashboard that is not shared
    editor = "editor"
    viewer = "viewer"


class Refusal(NamedTuple):
    status: int
    title: str
    advice: str
    link: str = ""

    def page(self) -> Response:
        text = PAGE.format(html.escape(self.title), html.escape(self.advice), self.link)
        return HTMLResponse(text, self.status, {"Cache-Control": "no-store"})


NOT_SHARED = Refusal(
    403,
    "This dashboard is not shared",
    "It opens only on the computer that runs it. To share it, its owner runs “tdi serve --share” "
    "and sends you the link that it prints.",
)
NO_KEY = Refusal(
    401,
    "You need the link",
    "Open the whole link that you were sent, which ends in “?key=…”. If it no longer works, the key has "
    "been replaced: ask for the new link. The dashboard’s owner gets it from “tdi serve --share”.",
)
NOT_SIGNED_IN = Refusal(
    401, "Please sign in", "Use your organisation’s account.", f'<a href="{SIGN_IN_PATH}">Sign in</a>'
)


def is_shared() -> bool:
    return launch.CURRENT.share or not launch.is_loopback(st.get_option("server.address"))


def judge(request: HTTPConnection) -> Role | Refusal:
    if not is_shared():
        return Role.owner if _is_from_this_computer(request) else NOT_SHARED
    if not sign_in.is_configured():
        workspace = launch.CURRENT.workspace
        return Role.viewer if keys.fits(workspace, request.cookies.get(keys.name(workspace), "")) else NO_KEY
    person = sign_in.claims(request.cookies)
    for name, role in (("editors", Role.editor), ("viewers", Role.viewer)):
        if sign_in.is_listed(person, name):
            return role
    if not person:
        return NOT_SIGNED_IN
    advice = f"Ask this dashboard’s owner to let in {person.get('email') or 'your account'}."
    return Refusal(403, "You are not on the list", advice, '<a href="/auth/logout">Use another account</a>')


class Gate:
    """ASGI middleware."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        if scope["type"] == "http" and (entrance := self._entrance(request)):
            return await entrance(scope, receive, send)
        role, is_socket = judge(request), scope["type"] == "websocket"
        if is_socket and (isinstance(role, Refusal) or _is_cross_site(request)):
            return await WebSocketClose(POLICY_VIOLATION)(scope, receive, send)  # the browser gets a 403
        if isinstance(role, Refusal):
            return await role.page()(scope, receive, send)

        async def while_admitted() -> Message:
            """A replaced key also shuts out the tabs that are open."""
            message = await receive()
            if message["type"] != "websocket.receive" or judge(request) == role:
                return message
            await send({"type": "websocket.close", "code": POLICY_VIOLATION})
            return {"type": "websocket.disconnect", "code": POLICY_VIOLATION}

        MutableHeaders(scope=scope)[ROLE_HEADER] = role
        return await self.app(scope, while_admitted, send)

    def _entrance(self, request: HTTPConnection) -> ASGIApp | None:
        """What answers a request that is the way in."""
        if not is_shared():
            return None
        if not sign_in.is_configured():
            return _take_key(request) if "key" in request.query_params else None
        if request.scope["path"] == SIGN_IN_PATH:
            return RedirectResponse(sign_in.start_address())
        is_sign_in = request.scope["path"] in sign_in.ROUTES and request.scope["method"] == "GET"
        return self.app if is_sign_in else None


def _take_key(request: HTTPConnection) -> Response:
    """Move the key from the address to a cookie. An old link does no harm to one who has the new key."""
    workspace, key = launch.CURRENT.workspace, request.query_params["key"]
    fits = keys.fits(workspace, key)
    if not fits and isinstance(judge(request), Refusal):
        return NO_KEY.page()
    query = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != "key"])
    path = quote(request.scope["path"].lstrip("/"))  # two slashes would name another site
    response = RedirectResponse(f"/{path}?{query}".removesuffix("?"), 303, {"Cache-Control": "no-store"})
    if fits:
        secure = request.url.scheme == "https"
        response.set_cookie(keys.name(workspace), key, COOKIE_SECONDS, secure=secure, httponly=True)
    return response


def _is_from_this_computer(request: HTTPConnection) -> bool:
    """Another host name may be a stranger's, rebound to us. HTTP/1.0 is what a bare nginx speaks."""
    proxied = request.scope.get("http_version") == "1.0" or any(
        name.startswith(PROXY_HEADERS) for name in request.headers
    )
    client = request.client.host if request.client else None
    return not proxied and launch.is_loopback(client) and launch.is_loopback(_host_name(request))


def _host_name(request: HTTPConnection) -> str:
    """From the header itself: `request.url` puts the server's own address in place of an odd one."""
    host = request.headers.get("host", "")
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


def _is_cross_site(request: HTTPConnection) -> bool:
    """Streamlit would let in any port of this computer, and ask an outside service about other origins."""
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("host")
