"""Errors that a user can act on. Each message is one line: the cause, then the next step."""


class LocalhydeError(Exception):
    """Base of every error that localhyde raises on purpose."""


class InputError(LocalhydeError):
    """A folder, query, setting or collection cannot be used as given."""


class ModelError(LocalhydeError):
    """A model is damaged, unsupported or cannot be prepared."""


class ModelMissingError(ModelError):
    """A model that the job needs is not installed."""


class StoreError(LocalhydeError):
    """The index cannot be read or written."""


class IndexBusyError(StoreError):
    """Another process is updating the index."""


class IndexDamagedError(StoreError):
    """The index file is damaged."""


class EncoderMismatchError(StoreError):
    """The index holds the vectors of another encoder."""
