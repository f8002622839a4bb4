"""What readers produce and the index stores."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Block:
    """A run of text under one heading, at one place. A passage is a block that fits the encoder."""

    text: str
    """Paragraphs are parted by a blank line."""
    heading: str = ""
    """The headings above the text, outermost first, joined with " > "."""
    place: str = ""
    """For people, without the line: "page 12", "slide 3, notes", "sheet Q2", "footnote"."""
    page: int | None = None
    line: int | None = None
    """The number of the text's first line or row. Each newline in the text then adds one."""
    unit: str = "line"
    """What `line` counts: "line" or "row"."""

    @property
    def titled(self) -> str:
        """The text as models read it."""
        return f"{self.heading}\n{self.text}" if self.heading else self.text


@dataclass(slots=True)
class Document:
    """A file, or one message, attachment or archive member."""

    type: str
    """The usual extension of its format, in lower case and without the dot."""
    blocks: list[Block]
    member: str = ""
    """Where it lies inside its file, outermost first: "message 2 > terms.zip > a/b.pdf"."""
    date: float | None = None
    """A message's sent date as a Unix time, which its attachments share. None means the file's date."""


@dataclass(slots=True)
class Reading:
    """All that came of reading one file."""

    documents: list[Document] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """One reason for each part that could not be searched, naming the part unless it is the whole file."""
    transient: bool = False
    """The cause may pass while the file stays the same (an I/O error, a lock), so the next update retries."""


@dataclass(frozen=True, slots=True)
class Unsearched:
    """A file or part of one that no search covers."""

    path: str
    reason: str
