"""Errors that a user can act on. Each message is one line: the cause, then the next step."""

from pathlib import Path


class LocalhydeError(Exception):
    """Base of every error that localhyde raises on purpose."""


class InputError(LocalhydeError):
    """A folder, query, setting or collection cannot be used as given."""


class FolderAbsentError(InputError):
    """The folder was moved or deleted, or its drive is unplugged. Its index is kept."""


class ModelError(LocalhydeError):
    """A model is damaged, unsupported or cannot be prepared."""


class DeviceError(ModelError):
    """A GPU is missing or at fault."""


class ModelMissingError(ModelError):
    """A model that the job needs is not installed."""


class StoreError(LocalhydeError):
    """The index cannot be read or written."""


class IndexBusyError(StoreError):
    """Another process is updating the index."""


class IndexUnwritableError(StoreError):
    """The disk is full, failing or read-only."""


class IndexDamagedError(StoreError):
    """The index file is damaged."""


class EncoderMismatchError(StoreError):
    """The index holds the vectors of another encoder."""


class ProtectionError(LocalhydeError):
    """An index cannot be opened until the user says something about its protection."""

    def __init__(self, message: str, folder: Path) -> None:
        super().__init__(message)
        self.folder = folder
        """The folder that the index describes, which may be a parent of the one asked for."""


class PassphraseNeededError(ProtectionError):
    """The index is encrypted, or is to be, and no passphrase was given."""

    def __init__(self, folder: Path, *, new: bool = False) -> None:
        cause = "is to be encrypted" if new else "is encrypted"
        super().__init__(
            f"The index of {folder} {cause}. Set LOCALHYDE_PASSPHRASE, or run this in a terminal.", folder
        )
        self.new = new
        """The user is choosing the passphrase, so ask for it twice."""


class WrongPassphraseError(ProtectionError):
    """The passphrase does not open the index. Nothing was changed."""

    def __init__(self, folder: Path) -> None:
        super().__init__(
            f"The passphrase is wrong for the index of {folder}. Try again; "
            "if it is lost, run `localhyde forget FOLDER` and index the folder anew.",
            folder,
        )


class ProtectionChoiceError(ProtectionError):
    """A plain index would be less protected than its folder. Open it with `encrypt` or `allow_plain`."""

    def __init__(self, folder: Path, cause: str) -> None:
        super().__init__(
            f"{cause} Run `localhyde index FOLDER --encrypt` with LOCALHYDE_PASSPHRASE set, "
            "or `localhyde index FOLDER --allow-plain`.",
            folder,
        )
        self.cause = cause
        """One sentence, without the commands."""
