"""Which program shows a file, and the command that takes it to a line or page."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path
from typing import Literal

_ZIP, _OLE = rb"PK\x03\x04", rb"\xd0\xcf\x11\xe0"
# The content must agree with the name, since a desktop may choose the viewer by either.
_DOCUMENTS = {
    extension: re.compile(signature, re.DOTALL)
    for signature, extensions in {
        rb"%PDF-": "pdf",
        _ZIP: "docx xlsx pptx odt ods odp odg epub",
        _OLE: "doc xls ppt msg",
        rb"\{\\rtf": "rtf",
        rb"\x89PNG|\xff\xd8\xff|GIF8|II\*\0|MM\0\*|BM|RIFF....WEBP": "png jpg jpeg gif tif tiff bmp webp",
    }.items()
    for extension in extensions.split()
}
_EDITORS = {
    "code": "--goto {path}:{line}",
    "code-insiders": "--goto {path}:{line}",
    "codium": "--goto {path}:{line}",
    "hx": "{path}:{line}",
    "subl": "{path}:{line}",
    "zed": "{path}:{line}",
    "kate": "--line {line} {path}",
    "idea": "--line {line} {path}",
    "pycharm": "--line {line} {path}",
    "notepad": "{path}",
}
_PDF_VIEWERS = (
    "evince --page-index={page} {path}",
    "papers --page-index={page} {path}",
    "okular --page {page} {path}",
    "atril --page-index={page} {path}",
    "zathura --page={page} {path}",
    "qpdfview {path}#{page}",
    "mupdf {path} {page}",
)
_CLIPBOARDS = {"WAYLAND_DISPLAY": ["wl-copy"], "DISPLAY": ["xclip -selection clipboard", "xsel -ib"]}


def kind_of(path: Path) -> Literal["document", "text", "unknown"]:
    """Scripts and web pages are text: an editor shows them without running them."""
    with path.open("rb") as file:
        head = file.read(4096)
    if (signature := _DOCUMENTS.get(path.suffix[1:].lower())) and signature.match(head):
        return "document"
    return "text" if b"\0" not in head or head.startswith((b"\xff\xfe", b"\xfe\xff")) else "unknown"


def editor_command(setting: str, path: Path, line: int | None) -> list[str] | None:
    command = setting or os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if not (command := (command or _installed("nano", "vim", "vi", "less", "notepad") or "").strip()):
        return None
    if "{path}" not in command:
        command += " " + _EDITORS.get(Path(shlex.split(command)[0]).stem, "+{line} {path}")
    return _filled(command, path, line, None)


def viewer_command(setting: str, path: Path, page: int | None) -> list[str] | None:
    if setting:
        return _filled(setting if "{path}" in setting else f"{setting} {{path}}", path, None, page)
    if sys.platform != "linux":
        return ["open" if sys.platform == "darwin" else "explorer", str(path)]
    if not any(map(os.environ.get, _CLIPBOARDS)):
        return None
    paged = _PDF_VIEWERS if page and path.suffix.lower() == ".pdf" else ()
    command = _installed(*paged, "xdg-open {path}", "gio open {path}")
    return _filled(command, path, None, page) if command else None


def clipboard_command(source: Path) -> list[str] | None:
    """The text comes from a file, since other users can read a command's arguments."""
    tools = [tool for variable, each in _CLIPBOARDS.items() if os.environ.get(variable) for tool in each]
    tool = _installed(*tools, "pbcopy")
    return ["sh", "-c", f'exec {tool} <"$0" >/dev/null 2>&1', str(source)] if tool else None


def _installed(*commands: str) -> str | None:
    return next((command for command in commands if shutil.which(command.split()[0])), None)


def _filled(command: str, path: Path, line: int | None, page: int | None) -> list[str]:
    """No shell sees the path, and being absolute it cannot pass for an option."""
    values = {"path": str(path.absolute()), "line": str(line or 1), "page": str(page or 1)}
    return [re.sub(r"\{(path|line|page)\}", lambda m: values[m[1]], word) for word in shlex.split(command)]
