"""Turns one file into documents: runs its reader, descends into members and names what fails."""

import errno
import os
import stat
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from io import BytesIO
from itertools import groupby
from pathlib import Path

from localhyde.documents.cleaning import clean, one_line
from localhyde.documents.formats import identify
from localhyde.documents.limits import MB, Limits
from localhyde.documents.members import SEPARATOR, labelled, load
from localhyde.documents.model import Block, Document, Reading
from localhyde.documents.parts import Gap, Member, NeedsRoomError, Sent, Source, UnreadableError

_LONGEST_HEADING = 300


class _OverLimitError(BaseException):
    """Ends the whole file, from however deep inside it."""


@dataclass(slots=True)
class FileReader:
    """Reads one file. What was read before a failure is kept."""

    limits: Limits
    skip: Mapping[str, str]
    """Members that have brought a worker down, with the reason."""
    on_progress: Callable[[str], None]
    """Called with the member being read, whenever that changes or yields a part."""
    has_room: bool
    _reading: Reading = field(default_factory=Reading)
    _started: float = field(default_factory=time.monotonic)
    _characters: int = 0
    _expanded: int = 0
    _members: int = 0

    def read(self, path: Path) -> Reading:
        try:
            with self._naming_failures(""), open(path, "rb", opener=_open_regular) as stream:
                self._read_source(Source(path.name, stream), "", None)
        except _OverLimitError as limit:
            self._report("", f"passes the limit of {limit}; the rest is not searched")
        return self._reading

    def _read_source(self, source: Source, member: str, date: float | None) -> None:
        kind, reader = identify(source)
        document = Document(kind, [], member, date)
        self._reading.documents.append(document)
        unread_pages: dict[str, list[int]] = defaultdict(list)
        try:
            for part in labelled(reader(source)):
                match part:
                    case Block():
                        self._add(document, part)
                    case Sent():
                        document.date = part.time
                    case Gap(page=int(page)):
                        unread_pages[part.reason].append(page)
                    case Gap():
                        self._report(member, part.reason)
                    case Member():
                        self._read_member(part, document)
                self.on_progress(member)
                if time.monotonic() - self._started > self.limits.total_seconds:
                    raise _OverLimitError(f"{self.limits.total_seconds / 3600:g} hours")
        finally:
            for reason, pages in unread_pages.items():
                self._report(member, f"{_page_ranges(pages)}: {reason}")

    def _add(self, document: Document, block: Block) -> None:
        text = clean(block.text)
        if not text or text.isspace():
            return
        heading = one_line(block.heading)[:_LONGEST_HEADING]
        room = self.limits.characters - self._characters
        document.blocks.append(replace(block, text=text[:room], heading=heading, place=one_line(block.place)))
        self._characters += len(text)
        if len(text) > room:
            raise _OverLimitError(f"{self.limits.characters:,} characters")

    def _read_member(self, inner: Member, outer: Document) -> None:
        member = f"{outer.member}{SEPARATOR}{inner.label}" if outer.member else inner.label
        self._members += 1
        if self._members > self.limits.members:
            raise _OverLimitError(f"{self.limits.members:,} members")
        with self._naming_failures(member):
            if member in self.skip:
                raise UnreadableError(self.skip[member])
            if member.count(SEPARATOR) >= self.limits.depth:
                raise UnreadableError(f"nested deeper than the limit of {self.limits.depth} levels")
            self.on_progress(member)
            content = load(inner, self.limits.member_bytes, self._count_expanded)
            self._read_source(Source(inner.name, BytesIO(content)), member, outer.date)

    def _count_expanded(self, size: int) -> None:
        self._expanded += size
        if self._expanded > self.limits.expanded_bytes:
            raise _OverLimitError(f"{self.limits.expanded_bytes / MB:g} MB unpacked")

    @contextmanager
    def _naming_failures(self, member: str) -> Iterator[None]:
        try:
            yield
        except UnreadableError as error:
            self._report(member, str(error))
        except MemoryError:
            if not self.has_room:
                raise NeedsRoomError from None
            self._report(member, f"needs more than the limit of {self.limits.memory / MB:g} MB of memory")
        except Exception as error:
            # Parsers raise OSError for bad content too, but only the system sets a number.
            if isinstance(error, OSError) and error.errno and error.errno != errno.EINVAL and not member:
                self._reading.transient = True
                self._report(member, f"cannot be read: {os.strerror(error.errno)}")
            elif not self.has_room:  # Native parsers report a lack of memory as an error of their own.
                raise NeedsRoomError from None
            else:
                # A parser's own message may quote the document.
                self._report(member, f"damaged, or not what its name says ({type(error).__name__})")

    def _report(self, member: str, reason: str) -> None:
        self._reading.problems.append(f"{member}: {reason}" if member else reason)


def _open_regular(path: str, flags: int) -> int:
    """The file may have been swapped for a link or a pipe since the walk saw it."""
    descriptor = os.open(path, flags | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0))
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise UnreadableError("not a regular file")
    return descriptor


def _page_ranges(pages: list[int]) -> str:
    """Such as "page 4" or "pages 1-3, 7"."""
    runs = ([page for _, page in run] for _, run in groupby(enumerate(pages), lambda at: at[1] - at[0]))
    ranges = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"pages {ranges}" if len(pages) > 1 else f"page {ranges}"
