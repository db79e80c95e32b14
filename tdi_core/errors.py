"""Problems that a user can fix. Each message is one plain sentence that says how."""


class TdiError(Exception):
    """Shown to the user as it is, without a traceback."""


class InputError(TdiError):
    """A file, name or option that cannot be used."""


class WorkspaceError(TdiError):
    """A workspace that cannot be opened, written or used yet."""


class ModelUnavailableError(TdiError):
    """A pretrained model that can be neither found nor downloaded."""


class ClusterError(TdiError):
    """A Dask cluster that cannot be reached or cannot do its work."""
