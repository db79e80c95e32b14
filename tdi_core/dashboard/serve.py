"""Start the dashboard. Its safe defaults are in .streamlit/config.toml, which `streamlit run` reads too."""

import socket
from pathlib import Path

from tdi_core import bundle
from tdi_core.dashboard import keys, launch
from tdi_core.errors import InputError
from tdi_core.terminal import say

EVERYWHERE = "0.0.0.0"
USUAL_PORT = 8501


def serve(
    workspace: Path,
    port: int | None = None,
    host: str | None = None,
    *,
    share: bool = False,
    new_key: bool = False,
    sample_first: bool = False,
) -> None:
    """Run until interrupted. Unshared and without a port, Streamlit takes 8501 or the next free one."""
    import streamlit as st
    from streamlit.web import cli

    share = share or new_key or not launch.is_loopback(host or launch.LOOPBACK)
    host = host or (EVERYWHERE if share else launch.LOOPBACK)
    port = port or (USUAL_PORT if share else None)  # a link that was sent must go on working
    if new_key:  # first, so that it also takes effect on a server that holds the port
        keys.renew(workspace)
        say("The key is replaced: old links no longer work.")
    _check_free(host, port)
    launch.CURRENT = launch.Launch(workspace.resolve(), share, sample_first)
    options = [f"--server.address={host}", *([f"--server.port={port}"] if port else [])]
    if share:  # the key protects it under any name, and Streamlit's welcome would ask an outside service
        options += ["--server.allowedHosts=*", "--logger.hideWelcomeMessage=true", "--server.headless=true"]
        options += [
            f"--secrets.files={file}" for file in st.get_option("secrets.files")
        ]  # those checked here
        print(_link(workspace, host, port, bool(st.get_option("server.sslCertFile"))), flush=True)
    else:
        options += [f"--server.allowedHosts={name}" for name in {"localhost", launch.LOOPBACK, "::1", host}]
    cli.main(["run", str(bundle.APP), *options], standalone_mode=False)


def _link(workspace: Path, host: str, port: int | None, is_secure: bool) -> str:
    from tdi_core.dashboard import sign_in

    sign_in.check()
    if sign_in.is_configured():
        say("Shared behind your organisation's sign-in. Send this link:")
        return sign_in.home().replace("{port}", str(port))
    key = keys.current(workspace) or keys.renew(workspace)
    name = socket.gethostname() if host in (EVERYWHERE, "::") else f"[{host}]" if ":" in host else host
    say("Shared read-only. Anyone with this link can see every photo and review:")
    return f"{'https' if is_secure else 'http'}://{name}:{port}/?key={key}"


def _check_free(host: str, port: int | None) -> None:
    try:
        socket.create_server(
            (host, port or 0), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        ).close()
    except OSError as error:
        where = f"{host}, port {port}" if port else host
        raise InputError(f"Cannot listen on {where}: choose another --port or --host.") from error
