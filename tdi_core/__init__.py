"""What visitors photograph and say at your attractions. Start with `Workspace`."""

from tdi_core.errors import InputError, ModelUnavailableError, TdiError, WorkspaceError
from tdi_core.workspace import Workspace

__all__ = ["InputError", "ModelUnavailableError", "TdiError", "Workspace", "WorkspaceError"]
