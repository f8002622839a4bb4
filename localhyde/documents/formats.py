"""Which reader takes which file. Readers are imported on first use, so this module is cheap to import."""

import re
from importlib import import_module
from importlib.util import find_spec

from localhyde.documents.parts import Reader, Source, UnreadableError


def _by_extension(table: dict[str, str]) -> dict[str, str]:
    return {extension: value for value, extensions in table.items() for extension in extensions.split()}


_READERS = _by_extension(
    {
        "archive.read_compressed": "gz bz2 xz",
        "archive.read_tar": "tar tgz tbz2 txz",
        "archive.read_zip": "zip",
        "delimited.read": "csv tsv",
        "epub.read": "epub",
        "image.read": "png jpg tiff bmp gif webp",
        "mail.read_mailbox": "mbox",
        "mail.read_message": "eml mht",
        "markdown.read": "md",
        "notebook.read": "ipynb",
        "office.read_slides": "pptx pptm ppsx potx ppt pps",
        "office.read_word": "docx docm dotx dotm doc",
        "opendocument.read": "odt ott fodt odp otp fodp odg",
        "outlook.read": "msg",
        "pdf.read": "pdf",
        "rtf.read": "rtf",
        "webpage.read": "html",
        "workbook.read": "xlsx xlsm xlsb xltx xls ods",
    }
)
_USUAL = _by_extension(
    {"html": "htm xhtml", "jpg": "jpeg", "mbox": "mbx", "md": "markdown", "mht": "mhtml", "tiff": "tif"}
)
_UNSUPPORTED = _by_extension(
    {
        "unsupported document type; export it as PDF to search it": (
            "pages numbers one onepkg wpd wps vsd vsdx xps oxps djvu mobi azw azw3 chm indd dwg"
        ),
        "unsupported mail store; export it as MBOX to search it": "pst ost olm nsf",
        "unsupported database; export it as CSV to search it": "mdb accdb sqlite sqlite3 parquet",
        "unsupported archive type; unpack it to search it": "7z rar zst cab iso dmg",
        "unsupported image type; export it as PNG to search it": "heic heif avif psd cr2 nef dng",
        "audio and video are not searched": "mp3 m4a wav flac ogg opus aac wma mp4 m4v mov avi mkv webm wmv",
        "programs and fonts are not searched": "exe dll so dylib pyc class jar ttf otf woff woff2 eot",
    }
)

_OFFICE_PACKAGE = re.compile(rb"PK|\xd0\xcf\x11\xe0")
_WEB_PAGE = re.compile(rb"<(?:!doctype html|html|table)", re.IGNORECASE)
_MESSAGE = re.compile(rb"(?:Return-Path|Received|Delivered-To|Message-ID|MIME-Version): ", re.IGNORECASE)
_MAILBOX = re.compile(rb"From \S+ .*\d{4}.*\n[\w-]+: ")


def ocr_installed() -> bool:
    return find_spec("rapidocr") is not None


def abilities() -> str:
    """A token that changes when files that had problems are worth reading again."""
    return "1+ocr" if ocr_installed() else "1"


def unsupported(name: str) -> str | None:
    """Why a file of this name is not worth opening, if it is not."""
    return _UNSUPPORTED.get(_extension(name))


def identify(source: Source) -> tuple[str, Reader]:
    """The source's type and its reader. What no other reader claims goes to the one for plain text."""
    if reason := unsupported(source.name):
        raise UnreadableError(reason)
    head = source.stream.read(1024)
    source.stream.seek(0)
    extension = _extension(source.name)
    extension = _USUAL.get(extension, extension)
    actual = _actual_format(extension, head)
    module, function = _READERS.get(actual if head else "", "text.read").split(".")
    reader: Reader = getattr(import_module(f"localhyde.documents.readers.{module}"), function)
    return extension or actual or "txt", reader


def _extension(name: str) -> str:
    stem, _, extension = name.rpartition(".")
    # What follows the dot in "notes v1.2" or in a Maildir name says nothing about the format.
    return extension.lower() if stem and extension.isalnum() and not extension.isdigit() else ""


def _actual_format(extension: str, head: bytes) -> str:
    """Names mislead: business systems export web pages as .xls and RTF as .doc, and mail has no extension."""
    if head.startswith(b"%PDF-"):
        return "pdf"
    if head.startswith(b"{\\rtf"):
        return "rtf"
    if extension in ("doc", "xls", "msg") and not _OFFICE_PACKAGE.match(head):
        if _MESSAGE.match(head):
            return "eml"
        if _WEB_PAGE.search(head):
            return "html"
        return "tsv" if extension == "xls" else "txt"
    if not extension and _MAILBOX.match(head):
        return "mbox"
    if not extension and _MESSAGE.match(head):
        return "eml"
    return extension
