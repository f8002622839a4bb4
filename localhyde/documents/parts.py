"""The interface of a reader: a function from a `Source` to the parts that it finds there."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from io import BytesIO
from typing import IO, Self

from localhyde.documents.model import Block

LOCKED = "password-protected; save a copy without the password to search it"


class UnreadableError(Exception):
    """The source cannot be read any further. The message is shown to the user and quotes no content."""


class NeedsRoomError(BaseException):
    """The file belongs in the one worker that has the memory for it. No reader may catch this."""


@dataclass(frozen=True, slots=True)
class Source:
    """A file or member to read."""

    name: str
    stream: IO[bytes]
    """Seekable, and at its start."""


@dataclass(frozen=True, slots=True)
class Gap:
    """Something that could not be read, in a source that otherwise can."""

    reason: str
    page: int | None = None


@dataclass(frozen=True, slots=True)
class Sent:
    """When a message was sent, as a Unix time. It comes before the message's attachments."""

    time: float


@dataclass(frozen=True, slots=True)
class Member:
    """A document inside the source. It can be opened until the reader is asked for its next part."""

    label: str
    """How people find it in its container."""
    name: str
    """A file name, which decides the format."""
    open: Callable[[], IO[bytes]]

    @classmethod
    def holding(cls, content: bytes, name: str, label: str = "") -> Self:
        return cls(label or name, name, lambda: BytesIO(content))


Part = Block | Gap | Sent | Member
Reader = Callable[[Source], Iterator[Part]]
