"""MIME messages and mailboxes."""

import mimetypes
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC
from email import message_from_bytes, policy
from email.message import Message
from email.utils import parsedate_to_datetime
from itertools import count, groupby

from localhyde.documents.model import Block
from localhyde.documents.parts import Gap, Member, Part, Sent, Source
from localhyde.documents.readers import webpage
from localhyde.documents.readers.decoding import decode
from localhyde.documents.readers.outline import joined

_MESSAGE_START = re.compile(rb"From \S+ .*\d\d:\d\d")
_SIGNATURES = ("pkcs7-signature", "x-pkcs7-signature", "pgp-signature")


def read_mailbox(source: Source) -> Iterator[Member]:
    """The standard library's mailbox needs a path, which an attached or compressed mailbox lacks."""
    numbers = count(1)
    for is_start, lines in groupby(source.stream, lambda line: bool(_MESSAGE_START.match(line))):
        if not is_start:
            label = f"message {next(numbers)}"
            content = re.sub(rb"\n>(?=>*From )", b"\n", b"".join(lines))
            yield Member.holding(content, f"{label}.eml", label)


def read_message(source: Source) -> Iterator[Part]:
    # The modern policy raises on malformed addresses, of which old mail is full.
    message = message_from_bytes(source.stream.read().removeprefix(b"\xef\xbb\xbf"))
    with suppress(ValueError, OverflowError):
        sent = parsedate_to_datetime(_header(message, "Date"))
        yield Sent(sent.replace(tzinfo=sent.tzinfo or UTC).timestamp())
    headers = ((name, _header(message, name)) for name in ("Subject", "From", "To", "Cc", "Bcc"))
    parts = list(_contents(message))
    texts = ["\n".join(f"{name}: {value}" for name, value in headers if value)]
    texts += (part for part in parts if isinstance(part, str))
    yield Block("\n\n".join(texts).strip(), _header(message, "Subject"))
    yield from (part for part in parts if not isinstance(part, str))


def _header(message: Message, name: str) -> str:
    return _decoded(" ".join(value for key, value in message.raw_items() if key.lower() == name.lower()))


def _decoded(header: str) -> str:
    return str(policy.default.header_factory("Subject", " ".join(header.split())))


def _contents(part: Message) -> Iterator[str | Member | Gap]:
    """Body texts and attachments."""
    kind, name = part.get_content_type(), _decoded(part.get_filename(""))
    children = (
        [child for child in part.get_payload() if isinstance(child, Message)] if part.is_multipart() else []
    )
    if kind == "multipart/encrypted" or kind.endswith("pkcs7-mime"):
        yield Gap("sealed with S/MIME or PGP; save its content from your mail program to search it")
    elif kind == "message/rfc822" and children:
        yield Member.holding(children[0].as_bytes(), f"{name.removesuffix('.eml') or 'attached message'}.eml")
    elif kind == "multipart/alternative" and children:
        # The longest version is taken, because a plain one may say no more than "view this as HTML".
        versions = [list(_contents(child)) for child in children]
        yield max(
            ("\n\n".join(item for item in items if isinstance(item, str)) for items in versions), key=len
        )
        yield from (item for items in versions for item in items if not isinstance(item, str))
    elif children:
        for child in children:
            yield from _contents(child)
    elif isinstance(content := part.get_payload(decode=True), bytes):
        if not name and (kind in ("text/plain", "text/html") or kind.startswith("multipart/")):
            text = _body(content, part.get_content_charset())
            yield joined(webpage.paragraphs(text)) if kind == "text/html" else text
        elif part.get_content_subtype() not in _SIGNATURES:
            yield Member.holding(content, name or f"attachment{mimetypes.guess_extension(kind) or ''}")


def _body(content: bytes, charset: str | None) -> str:
    try:
        return content.decode(charset or "ascii")
    except (LookupError, ValueError):
        return decode(content)
