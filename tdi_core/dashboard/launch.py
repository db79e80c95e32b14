"""What this process serves. `tdi serve` fills it in; under `streamlit run` it keeps its defaults."""

import ipaddress
from dataclasses import dataclass, field
from pathlib import Path

from tdi_core.workspace import Workspace

LOOPBACK = "127.0.0.1"


@dataclass
class Launch:
    workspace: Path = field(default_factory=lambda: Workspace().path.resolve())
    share: bool = False
    sample_first: bool = False  # a new tab shows the sample for as long as the workspace is empty


CURRENT = Launch()


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False
