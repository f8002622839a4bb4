"""Documents inside files: how they are named, and how one is taken out again."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from io import BytesIO
from pathlib import Path, PurePosixPath

from localhyde.documents.cleaning import one_line
from localhyde.documents.formats import identify
from localhyde.documents.limits import LIMITS, MB
from localhyde.documents.parts import Member, Part, Source, UnreadableError
from localhyde.errors import InputError

SEPARATOR = " > "


def labelled(parts: Iterable[Part]) -> Iterator[Part]:
    """The parts, with every member's label distinct and free of the separator."""
    repeats: dict[str, int] = {}
    for part in parts:
        if isinstance(part, Member):
            label = first = one_line(part.label).replace(">", "›") or "unnamed"
            while label in repeats:
                repeats[first] += 1
                label = f"{first} ({repeats[first]})"
            repeats[label] = 1
            part = replace(part, label=label)
        yield part


def load(member: Member, limit: int, on_unpacked: Callable[[int], None] = lambda size: None) -> bytes:
    """The member's content. The size that its container declares is not trusted."""
    content = BytesIO()
    with member.open() as stream:
        while chunk := stream.read(MB):
            on_unpacked(content.write(chunk))
            if content.tell() > limit:
                raise UnreadableError(f"larger than the limit of {limit / MB:g} MB; unpack it to search it")
    return content.getvalue()


def extract(path: Path, member: str) -> tuple[str, bytes]:
    """A safe file name and the content of a `Document.member`, or `InputError`."""
    try:
        with path.open("rb") as stream:
            source = Source(path.name, stream)
            for label in member.split(SEPARATOR):
                source = _inner(source, label)
    except Exception as error:  # A changed file can fail in any way that its parser can.
        raise InputError(f"Cannot take {member} out of {path.name}. Update the index and retry.") from error
    return _safe_name(source.name), source.stream.read()


def _inner(source: Source, label: str) -> Source:
    _, reader = identify(source)
    for part in labelled(reader(source)):
        if isinstance(part, Member) and part.label == label:
            return Source(part.name, BytesIO(load(part, LIMITS.member_bytes)))
    raise LookupError(label)


def _safe_name(name: str) -> str:
    last = PurePosixPath(one_line(name).replace("\\", "/")).name
    # Sixty characters fit a file system's 255 bytes in any script, and the end holds the extension.
    return re.sub(r"[^\w .,()+-]", "_", last)[-60:].strip(" .-") or "member"
