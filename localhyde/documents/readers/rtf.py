"""RTF. The libraries for it either drop notes and text boxes, or can upload the document."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from localhyde.documents.model import Block
from localhyde.documents.parts import Source, UnreadableError
from localhyde.documents.readers.outline import Paragraph, sections

_TOKEN = re.compile(
    rb"(\\\*\s*)?\\([a-zA-Z]+)(-?\d+)? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n]+)", re.S
)
_UNSEEN = re.compile(r"fonttbl|colortbl|stylesheet|info|pict|fldinst|sp|shprslt|nonesttables|xe|tc")
_SEEN_EXTENSIONS = ("shpinst", "annotation", "footnote")
_PLACES = {"footnote": "footnote", "annotation": "comment", "header": "header", "footer": "footer"}
_CHARACTERS = {
    **dict.fromkeys(("par", "row", "sect", "page", "nestrow", "\n", "\r"), "\f"),
    **{"line": "\n", "tab": "\t", "cell": " | ", "nestcell": " | ", "~": " ", "_": "-", "bullet": "•"},
    **{"emdash": "—", "endash": "–", "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"},
}
_CHARSET_CODE_PAGES = {
    **{77: "mac-roman", 128: "cp932", 129: "cp949", 134: "gbk", 136: "cp950", 161: "cp1253", 162: "cp1254"},
    **{
        163: "cp1258",
        177: "cp1255",
        178: "cp1256",
        186: "cp1257",
        204: "cp1251",
        222: "cp874",
        238: "cp1250",
    },
}


@dataclass(slots=True)
class _Group:
    """The state that a brace saves and restores."""

    unseen: bool = False
    deleted: bool = False
    place: str = ""
    font: int = 0
    level: int = 0
    fallback_length: int = 1


def read(source: Source) -> Iterator[Block]:
    return sections(paragraphs(source.stream.read()))


def paragraphs(content: bytes) -> Iterator[Paragraph]:
    if not content.lstrip().startswith(b"{\\rt"):
        raise UnreadableError("damaged, or not RTF")
    unfinished: dict[str, str] = {}
    # The bytes of one character can be spread over several tokens, so runs are decoded whole.
    for (place, level, encoding), run in groupby(_pieces(content), lambda piece: piece[0]):
        text = unfinished.get(place, "") + b"".join(piece for _, piece in run).decode(encoding, "replace")
        *finished, unfinished[place] = text.split("\f")
        yield from (Paragraph(paragraph.removesuffix(" | "), level, place) for paragraph in finished)
    yield from (Paragraph(text, place=place) for place, text in unfinished.items())


def _pieces(content: bytes) -> Iterator[tuple[tuple[str, int, str], bytes]]:
    """Visible text as encoded bytes, with its place, heading level and encoding."""
    groups = [_Group()]
    code_page, fonts = "cp1252", dict[int, str]()
    position = to_skip = default_font = 0
    while token := _TOKEN.search(content, position):
        position = token.end()
        starred, word, digits, hexadecimal, symbol, brace, literal = token.groups()
        group, name, number = groups[-1], (word or symbol or b"").decode("latin-1"), int(digits or 0)
        piece, encoding = b"", "utf-16-le"
        if brace:
            to_skip = 0
            if brace == b"{":
                groups.append(replace(group))
            elif len(groups) > 1 and groups.pop().place != groups[-1].place:
                yield (group.place, 0, "ascii"), b"\f"
        elif literal or hexadecimal or name in ("\\", "{", "}"):
            encoded = literal or symbol or bytes([int(hexadecimal, 16)])
            piece, encoding = encoded[to_skip:], fonts.get(group.font, code_page)
            to_skip = max(0, to_skip - len(encoded))
        elif name == "u":
            piece, to_skip = (number % 0x10000).to_bytes(2, "little"), group.fallback_length
        elif name in _CHARACTERS:
            piece = _CHARACTERS[name].encode(encoding)
        elif name == "bin":
            position += max(number, 0)
        elif name == "ansicpg" and number:
            code_page = "mac-roman" if number == 10000 else f"cp{number}"
        elif name == "fcharset" and number in _CHARSET_CODE_PAGES:
            fonts[group.font] = _CHARSET_CODE_PAGES[number]
        elif name == "deff":
            default_font = number
        elif name in ("f", "plain"):
            group.font = number if name == "f" else default_font
            group.deleted &= name == "f"
        elif name == "uc":
            group.fallback_length = number
        elif name == "deleted":
            group.deleted = digits != b"0"
        elif name in ("outlinelevel", "pard"):
            group.level = number + 1 if name == "outlinelevel" and number < 9 else 0
        elif _UNSEEN.fullmatch(name) or (starred and name not in _SEEN_EXTENSIONS):
            group.unseen = True
        elif not digits:
            group.place = _PLACES.get(re.sub("(?<=er)[lrf]$", "", name), group.place)
        if name == "fonttbl":
            groups[-2].font = default_font
        if piece and not (group.unseen or group.deleted):
            yield (group.place, group.level, encoding), piece
