"""Choosing a folder: one that has an index, or any other."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from textual.content import Content

from localhyde.tui.screens.choice import Choice, Option
from localhyde.tui.widgets.query_box import LineInput
from localhyde.tui.wording import folder_name


class Step(NamedTuple):
    folder: Path
    final: bool
    """Search it, as opposed to looking inside it."""


class FolderPicker(Choice[Step]):
    def __init__(self, known: Sequence[Path], start: Path) -> None:
        super().__init__("Choose a folder to search", [], narrowing=True)
        self._known, self._start = known, start
        self.input = LineInput(placeholder="Type a path, or part of a name")
        self.options = self._options("")

    def row(self, option: Option[Step]) -> Content:
        return Content.assemble((f"{option.detail:<9}", "dim"), option.label)

    def narrow(self, typed: str) -> None:
        self.offer(self._options(typed))

    def chosen(self, value: Step) -> None:
        assert self.input
        if value.final:
            self.answer(value)
        else:
            self.input.put(f"{folder_name(value.folder).rstrip(os.sep)}{os.sep}")

    def _options(self, typed: str) -> list[Option[Step]]:
        head, part = os.path.split(typed)
        inside = Path(os.path.normpath(self._start / os.path.expanduser(head)))  # noqa: PTH111
        whole = Path(os.path.normpath(self._start / os.path.expanduser(typed)))  # noqa: PTH111
        known = [] if head else [each for each in self._known if part.casefold() in str(each).casefold()]
        options = [Option(Step(each, True), folder_name(each), "indexed") for each in known]
        if os.path.isdir(whole) and whole not in known:  # noqa: PTH112 (Path raises where access is denied.)
            label = "indexed" if whole in self._known else "search"
            options.insert(0 if typed else len(options), Option(Step(whole, True), folder_name(whole), label))
        if not part and inside != inside.parent:
            options.append(Option(Step(inside.parent, False), f"..{os.sep}", "up to"))
        for child in _subfolders(inside, part):
            options.append(Option(Step(child, False), folder_name(Path(child.name)) + os.sep, "look in"))
        return options


def _subfolders(folder: Path, start: str) -> list[Path]:
    try:
        with os.scandir(folder) as entries:
            names = [entry.name for entry in entries if entry.is_dir()]
    except (OSError, ValueError):
        return []
    return [
        folder / name
        for name in sorted(names, key=str.casefold)
        if name.casefold().startswith(start.casefold()) and (start or not name.startswith("."))
    ]
