"""What stands in for the hits when there are none, and the notices above them. Each says what to do next."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.text import Text
from textual.reactive import reactive

from localhyde.tui.widgets.ink import Inked

if TYPE_CHECKING:
    from localhyde.tui.messages import Progressed, Request

Advice = tuple[str, str]
"""A title, and a text with keys and commands between backticks."""

WELCOME = (
    "Type to search",
    "Hits appear as you type, and `↑` `↓` move through them.\n"
    "`Enter` has the writer imagine an answer, then finds the real\npassages that are most like it.\n\n"
    'Narrow a search with `"exact phrase"`, `-word`, `type:pdf`,\n`path:contracts` or `after:2024-06`.',
)
NEW_FOLDER = (
    "This folder has no index yet",
    "`Enter`  Index it. Or just start typing.\n"
    "`F6   `  Index it, encrypted with a passphrase.\n"
    "`F4   `  Choose another folder.\n\n"
    "The folder is only read. The index holds a copy of its text,\n"
    "in a file that only your account can open.",
)
LOCKED = ("This index is locked", "`Enter`  Unlock it.\n`F4   `  Choose another folder.")
NO_FOLDER = ("No folder is open", "`F4`  Choose a folder to search.")


def unusable(reason: str) -> Advice:
    return "This folder cannot be searched", f"{reason}\n\n`F4`  Choose another folder."


def advice_for(request: Request | None, state: Progressed | None) -> Advice:
    coverage = state.coverage if state else None
    if coverage and state and not coverage.passages:
        if state.progress or not (coverage.complete or state.problem):
            return "Reading the folder", "Type away: hits appear as soon as the first files are read."
        return "Nothing to search in this folder", (
            "It holds no text that can be read. Files that you add are\npicked up at once.\n\n"
            + "`F3`  See which files could not be read, and why.\n" * bool(coverage.unsearched)
            + "`F4`  Choose another folder."
            + "\n\n`localhyde index --no-ignore` takes in hidden and git-ignored files."
            * bool(coverage.ignored)
        )
    if not request:
        return WELCOME
    if request.like:
        return "Nothing else is like it", "`Esc`  Go back to the hits."
    tips = ["Try fewer or other words."]
    if any(sign in f" {request.query}" for sign in (":", '"', " -")):
        tips.append("Phrases, exclusions and filters must all hold. `Ctrl-F` edits the filters.")
    if request.mode == "keyword":
        tips.append("This mode matches words only. `Ctrl-T` switches to meaning.")
    if coverage and not coverage.complete:
        tips.append("Not every file has been read yet.")
    if coverage and coverage.unsearched:
        tips.append("Some files could not be searched. `F3` lists them.")
    return "No hits", "\n".join(tips)


class Guidance(Inked):
    advice: reactive[Advice] = reactive(("", ""), layout=True)

    def render(self) -> Text:
        title, text = self.advice
        return Text.assemble((title, self.ink("name")), "\n\n", self.coded(text))


class Notices(Inked):
    def __init__(self) -> None:
        super().__init__()
        self.by_source: dict[str, list[str]] = {}
        self.display = False

    @property
    def texts(self) -> list[str]:
        return [*dict.fromkeys(text for texts in self.by_source.values() for text in texts if text)]

    def post(self, source: str, *texts: str) -> None:
        """Replaces what that source said before."""
        before, self.by_source[source] = self.texts, list(texts)
        if self.texts != before:
            self.display = bool(self.texts)
            self.refresh(layout=True)

    def render(self) -> Text:
        return self.coded("\n".join(self.texts))
