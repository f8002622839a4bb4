"""Makes extracted text safe to store."""

import re

_SURROGATE = re.compile("[\ud800-\udfff]")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")
# Escape is among these, so a document cannot send commands to the terminal that shows it.
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029]")


def clean(text: str) -> str:
    """The text without control characters and lone surrogates, and with as many lines as before."""
    if _SURROGATE.search(text):
        text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    text = _TERMINAL_COLOUR.sub("", text)
    return _CONTROL.sub(" ", text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n"))


def one_line(text: str) -> str:
    return " ".join(clean(text).split())
