"""What visitors photograph and say at your attractions. Start with `Workspace`."""

from tdi_core.errors import ClusterError, InputError, ModelUnavailableError, TdiError, WorkspaceError
from tdi_core.workspace import Workspace

__all__ = ["ClusterError", "InputError", "ModelUnavailableError", "TdiError", "Workspace", "WorkspaceError"]
