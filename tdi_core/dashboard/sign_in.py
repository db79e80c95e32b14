"""An organisation's own sign-in: the routes and cookie of `st.login`, and the lists of who may do what.

`st.login` and `st.user` work only inside a page, which a stranger must not reach. So this calls what
they call, and tests/dashboard/test_sharing.py holds that to a real OIDC provider.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.auth_util import get_cookie_with_chunks, validate_auth_credentials
from streamlit.errors import StreamlitAuthError
from streamlit.user_info import generate_login_redirect_url
from streamlit.web.server.server_util import get_cookie_secret
from streamlit.web.server.starlette.starlette_app_utils import decode_signed_value
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME

from tdi_core.errors import InputError

ROUTES = ("/auth/login", "/auth/logout", "/oauth2callback")
LISTS = ("viewers", "editors")


def is_configured() -> bool:
    """An `auth` section alone does not count: it may be meant for another Streamlit app of this user."""
    return bool(_section("tdi"))


def check() -> None:
    """A mistake in the settings stops the start, rather than leave the dashboard open to an old key."""
    files = [file for file in st.get_option("secrets.files") if Path(file).is_file()]
    if files and not st.secrets.load_if_toml_exists():
        raise InputError(f"Sign-in cannot work, as {' or '.join(files)} is not valid TOML.")
    if not is_configured():
        return
    try:
        validate_auth_credentials("default")
    except StreamlitAuthError as error:
        raise InputError(f"Sign-in cannot work. {' '.join(str(error).split())}") from error
    lists = _section("tdi")
    if set(lists) - set(LISTS) or not all(isinstance(entries, list) for entries in lists.values()):
        raise InputError(
            "The [tdi] section of secrets.toml takes two lists of addresses or domains: viewers and editors."
        )


def home() -> str:
    """The dashboard's address, as the provider knows it."""
    return str(_section("auth")["redirect_uri"]).removesuffix("oauth2callback")


def start_address() -> str:
    """Valid for two minutes."""
    return generate_login_redirect_url("default")


def claims(cookies: Mapping[str, str]) -> dict[str, Any]:
    """What the provider said of whoever is signed in; nothing if nobody is."""

    def signed(name: str) -> bytes | None:
        value = cookies.get(name)
        return decode_signed_value(get_cookie_secret(), name, value.encode("latin-1")) if value else None

    return json.loads(get_cookie_with_chunks(signed, USER_COOKIE_NAME) or "{}")


def is_listed(person: Mapping[str, Any], name: str) -> bool:
    """An entry is an address, or a domain with or without its @."""
    address = str(person.get("email", "")).lower()
    if "@" not in address or person.get("email_verified") in (False, "false"):
        return False
    entries = {str(entry).strip().lower().removeprefix("@") for entry in _section("tdi").get(name, [])}
    return not entries.isdisjoint({address, address.rpartition("@")[2]})


def _section(name: str) -> Mapping[str, Any]:
    return st.secrets.get(name, {}) if st.secrets.load_if_toml_exists() else {}
