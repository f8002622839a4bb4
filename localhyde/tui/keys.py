"""Every key of the search screen. The footer, the help screen and the command palette all read this."""

from typing import NamedTuple

from textual.binding import Binding


class Command(NamedTuple):
    key: str
    action: str
    meaning: str
    label: str = ""
    """Its name in the footer, if it has a place there."""


# In the order in which a narrow footer keeps them.
COMMANDS = (
    Command("enter", "refine", "Refine the hits with hypotheses", "Refine"),
    Command("f5", "answer", "Answer the question, with citations", "Answer"),
    Command("ctrl+o", "open", "Open the file at this line or page", "Open"),
    Command("ctrl+y", "copy", "Copy the passage with its citation", "Copy"),
    Command("ctrl+g", "map", "Show or hide the map", "Map"),
    Command("ctrl+p", "app.command_palette", "Open the command palette", "Commands"),
    Command("ctrl+l", "similar", "Find more like this hit", "Similar"),
    Command("ctrl+f", "filter", "Filter by type, path and date", "Filter"),
    Command("ctrl+r", "history", "Recall an earlier query", "History"),
    Command("ctrl+t", "mode", "Switch mode", "Mode"),
    Command("ctrl+s", "style", "Switch the writer's style", "Style"),
    Command("f2", "edit", "Edit the hypotheses and search with them", "Hypotheses"),
    Command("f3", "unsearched", "List the unsearched files", "Unsearched"),
    Command("f4", "folder", "Search another folder", "Folder"),
    Command("f8", "judge(True)", "Mark this hit as relevant, or unmark it", "Relevant"),
    Command("f9", "judge(False)", "Mark this hit as not relevant, or unmark it", "Not"),
    Command("ctrl+n", "learn", "Compare or tune the ranking on your marks", "Learn"),
    Command("f6", "encrypt", "Index a new folder with a passphrase"),
    Command("f7", "app.toggle_dark", "Switch between light and dark"),
    Command("escape", "back", "Stop the writer, go back, or clear the query"),
    Command("f1", "help", "Show the help screen", "Help"),
    Command("ctrl+q", "app.quit", "Quit", "Quit"),
)
MOVES = (
    Command("up", "move(-1)", "Previous hit"),
    Command("down", "move(1)", "Next hit"),
    Command("pageup", "page(-1)", "Previous page of hits"),
    Command("pagedown", "page(1)", "Next page of hits"),
    Command("shift+up", "read(-1)", "Scroll the preview up"),
    Command("shift+down", "read(1)", "Scroll the preview down"),
    Command("tab", "match(1)", "Next match in this document"),
    Command("shift+tab", "match(-1)", "Previous match in this document"),
)
_NAMES = {"escape": "Esc", "pageup": "PgUp", "pagedown": "PgDn", "up": "↑", "down": "↓"}


def bindings() -> list[Binding]:
    return [Binding(command.key, command.action, command.meaning) for command in (*COMMANDS, *MOVES)]


def key_name(key: str) -> str:
    return "-".join(_NAMES.get(part, part.capitalize()) for part in key.split("+"))
