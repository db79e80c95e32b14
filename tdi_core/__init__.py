"""What visitors photograph and say at your attractions. Start with `Workspace`."""

import os

from tdi_core.errors import ClusterError, InputError, ModelUnavailableError, TdiError, WorkspaceError
from tdi_core.importing.summary import Choice
from tdi_core.results.selection import Selection
from tdi_core.workspace import Workspace

__all__ = [
    "Choice",
    "ClusterError",
    "InputError",
    "ModelUnavailableError",
    "Selection",
    "TdiError",
    "Workspace",
    "WorkspaceError",
]

# These libraries report on their use unless told otherwise before they load. Every process of ours comes
# here first, a cluster's workers too. Streamlit is told in .streamlit/config.toml.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
