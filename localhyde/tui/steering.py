"""The dialogs that change a search. Each answers None when it is cancelled."""

import re
from typing import Any

from textual.app import App

from localhyde.options import MODES
from localhyde.search.query import parse
from localhyde.search.styles import STYLES
from localhyde.tui.screens.choice import Choice, Option
from localhyde.tui.screens.form import Field, Form

_MODES = {
    "auto": "Words and meaning, hypotheses where they help, reranking",
    "hybrid": "Words and meaning, without the writer",
    "keyword": "Words only",
    "dense": "Meaning only",
    "hyde": "Meaning only, always with hypotheses, as in the paper",
}
_FILTERS = {"type": "pdf,docx", "path": "contracts, or *.log", "after": "2024-06", "before": "2025-01-31"}


async def choose_mode(app: App[Any], current: str) -> str | None:
    options = [Option(mode, mode, _MODES.get(mode, "")) for mode in MODES]
    return await app.push_screen_wait(Choice("Mode", options, current=current))


async def choose_style(app: App[Any], current: str) -> str | None:
    own = "" if current in STYLES else current
    options = [
        Option(
            name,
            name,
            re.sub(r"^Write (.*? (of|from) )?| that answers the (search )?(query|question)|\.$", "", text),
        )
        for name, text in STYLES.items()
    ]
    options.append(Option(own, "your own…", own))
    text = "What kind of document the writer imitates. Remembered for this folder."
    chosen = await app.push_screen_wait(Choice("Style", options, text, current=current))
    if chosen != own:
        return chosen
    field = Field("Instruction", own, "Write a passage from a ship's log that answers the query.", long=True)
    values = await app.push_screen_wait(Form("Your own style", [field]))
    return values[0] or None if values else None


def _imitated(instruction: str) -> str:
    found = re.search(r" (?:of|from) (an? .*?)(?: that answers|\.)", instruction)
    return found[1] if found else ""


async def edit_hypotheses(app: App[Any], texts: list[str]) -> tuple[str, ...] | None:
    example = "Write what the answer might look like"
    fields = [Field(f"H{n}", text, example, long=True) for n, text in enumerate(texts or [""], 1)]
    form = Form(
        "Edit the hypotheses",
        fields,
        "Invented text, which steers the search. An emptied one is dropped.",
        mistake=lambda values: None if any(values) else "Write at least one.",
    )
    values = await app.push_screen_wait(form)
    return tuple(filter(None, values)) if values else None


async def recall(app: App[Any], history: list[str]) -> str | None:
    text = "" if history else "Queries are kept here once you refine them, or open or copy a hit."
    options = [Option(query, query) for query in history]
    return await app.push_screen_wait(Choice("Earlier queries", options, text, narrowing=True))


async def edit_filters(app: App[Any], query: str) -> str | None:
    """Filters are part of the query, so the form takes them out of it and writes them back."""
    fields = []
    for key, example in _FILTERS.items():
        found = re.search(rf'(?<!\S){key}:(?:"([^"]+)"|(\S+))\s*', query, re.IGNORECASE)
        fields.append(Field(key.capitalize(), found[1] or found[2] if found else "", example))
        query = query[: found.start()] + query[found.end() :] if found else query
    values = await app.push_screen_wait(Form("Filter", fields, mistake=_filter_mistake))
    return None if values is None else " ".join([*_operators(values), query.strip()])


def _operators(values: list[str]) -> list[str]:
    cleaned = {key: value.replace('"', "").strip() for key, value in zip(_FILTERS, values, strict=True)}
    cleaned["type"] = ",".join(cleaned["type"].replace(",", " ").split())
    return [f'{key}:"{v}"' if " " in v else f"{key}:{v}" for key, v in cleaned.items() if v]


def _filter_mistake(values: list[str]) -> str | None:
    for operator in _operators(values):
        if parse(operator).question:
            return f"{operator} is not a date. Write it as 2024, 2024-06 or 2024-06-30."
    return None
