"""Outlook messages, which are rewritten as MIME and then read like any other."""

import struct
from collections.abc import Iterator
from email.message import EmailMessage
from email.utils import formatdate
from io import BytesIO

from compressed_rtf import decompress
from olefile import OleFileIO

from localhyde.documents.cleaning import one_line
from localhyde.documents.parts import Part, Source
from localhyde.documents.readers import mail, rtf, webpage
from localhyde.documents.readers.decoding import decode
from localhyde.documents.readers.outline import joined

# Property numbers are those of [MS-OXPROPS].
_HEADERS = {"Subject": ("0037",), "From": ("0C1A", "5D01"), "To": ("0E04",), "Cc": ("0E03",)}
_BODY, _HTML, _RTF, _LONG_NAME, _DISPLAY_NAME = "1000", "1013", "1009", "3707", "3001"
_DATA, _EMBEDDED = "37010102", "3701000D"
_SENT_TIME = 0x00390040
_SECONDS_FROM_1601_TO_1970 = 11_644_473_600


def read(source: Source) -> Iterator[Part]:
    with OleFileIO(source.stream) as file:
        content = _as_mime(file, "").as_bytes()
    return mail.read_message(Source(source.name, BytesIO(content)))


def _as_mime(file: OleFileIO, prefix: str) -> EmailMessage:
    message = EmailMessage()
    for name, numbers in _HEADERS.items():
        # Outlook's lists of names are not valid address headers, so they bypass the parser.
        value = one_line(" ".join(_text(file, prefix, number) for number in numbers))
        message.set_raw(name, value.encode().decode("ascii", "surrogateescape"))
    properties = file.openstream(f"{prefix}__properties_version1.0").read()[24 if prefix else 32 :]
    for tag, ticks in struct.iter_unpack("<I4xQ", properties[: len(properties) // 16 * 16]):
        if tag == _SENT_TIME:
            message["Date"] = formatdate(ticks / 1e7 - _SECONDS_FROM_1601_TO_1970)
    message.set_content(_body(file, prefix))
    paths = ("/".join(path) for path in file.listdir(streams=False, storages=True))
    for path in paths:
        if path.startswith(f"{prefix}__attach") and "/" not in path.removeprefix(prefix):
            _attach(message, file, f"{path}/")
    return message


def _attach(message: EmailMessage, file: OleFileIO, prefix: str) -> None:
    name = one_line(_text(file, prefix, _LONG_NAME) or _text(file, prefix, _DISPLAY_NAME)) or "attachment"
    embedded = f"{prefix}__substg1.0_{_EMBEDDED}/"
    if file.exists(f"{embedded}__properties_version1.0"):
        message.add_attachment(_as_mime(file, embedded), filename=name)
    else:
        message.add_attachment(_bytes(file, prefix, _DATA), "application", "octet-stream", filename=name)


def _body(file: OleFileIO, prefix: str) -> str:
    if (text := _text(file, prefix, _BODY)).strip():
        return text
    if html := _text(file, prefix, _HTML) or decode(_bytes(file, prefix, f"{_HTML}0102")):
        return joined(webpage.paragraphs(html))
    compressed = _bytes(file, prefix, f"{_RTF}0102")
    return joined(rtf.paragraphs(decompress(compressed))) if compressed else ""


def _text(file: OleFileIO, prefix: str, number: str) -> str:
    wide = _bytes(file, prefix, f"{number}001F").decode("utf-16-le", "replace")
    return wide or decode(_bytes(file, prefix, f"{number}001E").rstrip(b"\0"))


def _bytes(file: OleFileIO, prefix: str, tag: str) -> bytes:
    path = f"{prefix}__substg1.0_{tag}"
    return bytes(file.openstream(path).read()) if file.exists(path) else b""
