"""The files that no search covers, and why."""

from pathlib import Path

from textual.content import Content

from localhyde.inert import inert_line
from localhyde.search.results import Coverage
from localhyde.tui.screens.choice import Choice, Option


class UnsearchedList(Choice[str]):
    HINT = "Esc closes"

    def __init__(self, coverage: Coverage, root: Path) -> None:
        options = [
            Option(entry.path, str(Path(entry.path).relative_to(root)), entry.reason)
            for entry in coverage.unsearched
        ]
        text = "No search covers these files, or parts of them." if options else "No file failed to be read."
        if coverage.ignored:
            text += (
                f"\nBesides, {coverage.ignored:,} hidden or ignored. "
                "`localhyde index --no-ignore` takes them in, and `localhyde status PATH` explains any path."
            )
        super().__init__("Unsearched files", options, text, narrowing=bool(options))
        self.list.display = bool(options)

    def row(self, option: Option[str]) -> Content:
        return Content.assemble((inert_line(option.label), "bold"), "\n  ", inert_line(option.detail))
