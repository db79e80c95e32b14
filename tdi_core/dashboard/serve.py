"""Start the dashboard. Its safe defaults are in .streamlit/config.toml, which `streamlit run` reads too."""

import gc
import ipaddress
import os
import socket
import sys
import threading
from pathlib import Path

from tdi_core import bundle
from tdi_core.errors import InputError
from tdi_core.terminal import say

LOOPBACK = "127.0.0.1"


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def serve(workspace: Path, port: int | None = None, host: str = LOOPBACK) -> None:
    """Run until interrupted. On loopback and without a port, Streamlit takes 8501 or the next free one."""
    from streamlit.web import cli

    port = port or (None if is_loopback(host) else 8501)
    _check_free(host, port)
    os.environ["TDI_WORKSPACE"] = str(workspace.resolve())
    has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
    options = [f"--server.address={host}", f"--server.headless={not has_screen}"]
    options += [f"--server.port={port}"] if port else []
    options += [f"--server.allowedHosts={name}" for name in _host_names(host)]
    if not is_loopback(host):  # Streamlit's own welcome would ask an outside service for our address
        options.append("--logger.hideWelcomeMessage=true")
        say(f"Shared read-only, with no password: http://{socket.gethostname()}:{port}")
    threading.Thread(target=_preload, daemon=True).start()
    cli.main(["run", str(bundle.APP), *options], standalone_mode=False)


def _preload() -> None:
    """Import the pages' libraries while the server and the browser start."""
    import tdi_core.charts.shares
    import tdi_core.insights.findings  # noqa: F401

    gc.freeze()  # or every full collection walks their objects, and a page stalls for 0.2 s


def _host_names(host: str) -> list[str]:
    """What a browser may call this server. Any other name could be a stranger's, rebound to us."""
    names = {"localhost", LOOPBACK, "::1", host}
    if not is_loopback(host):
        import psutil

        own = socket.gethostname()
        names |= {own, f"{own}.local", socket.getfqdn()}
        addresses = [address for card in psutil.net_if_addrs().values() for address in card]
        names |= {a.address for a in addresses if a.family in (socket.AF_INET, socket.AF_INET6)}
    return sorted(names | set(os.environ.get("STREAMLIT_SERVER_ALLOWED_HOSTS", "").split()))


def _check_free(host: str, port: int | None) -> None:
    try:
        socket.create_server(
            (host, port or 0), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        ).close()
    except OSError as error:
        where = f"{host}, port {port}" if port else host
        raise InputError(f"Cannot listen on {where}: choose another --port or --host.") from error
