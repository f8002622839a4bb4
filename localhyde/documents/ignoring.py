"""The rules of one .gitignore or .localhydeignore file.

Every search walks the folder, so a file's rules are compiled into a few expressions that are tried
once per path. Trying a typical .gitignore rule by rule would take longer than the rest of the walk.
"""

import re
from dataclasses import dataclass
from fnmatch import translate

_GLOB_TOKEN = re.compile(r"\\.|\[[!^]?+\]?+[^\]]*\]|.")


@dataclass(frozen=True, slots=True)
class Rule:
    file: str
    line: int
    text: str

    @property
    def excludes(self) -> bool:
        return not self.text.startswith("!")

    def __str__(self) -> str:
        return f'ignored by the rule "{self.text}" in {self.file}, line {self.line}'


class IgnoreFile:
    """Matches as git does. The caller stops at an ignored folder, so a rule never looks at ancestors."""

    def __init__(self, relative: str, content: str) -> None:
        self._prefix_length = relative.rfind("/") + 1
        self._rules: dict[int, Rule] = {}
        for_names: list[str] = []
        for_paths: list[str] = []
        # The last rule that matches decides, and an expression takes the first alternative that does.
        for number, line in reversed(list(enumerate(content.split("\n"), 1))):
            text = re.sub(r"(?<!\\) +$", "", line.removesuffix("\r"))
            glob = text.removeprefix("!").removesuffix("/")
            if not glob or text.startswith("#"):
                continue
            self._rules[number] = Rule(relative, number, text)
            ending = "/" if text.endswith("/") else "/?"
            expressions = for_paths if "/" in glob else for_names
            expressions.append(rf"{_path_expression(glob.removeprefix('/'))}{ending}\Z(?P<line{number}>)")
        self._names = re.compile("|".join(for_names) or "(?!)")
        self._paths = re.compile("|".join(for_paths) or "(?!)")

    def match(self, relative: str, name: str, is_folder: bool) -> Rule | None:
        slash = "/" if is_folder else ""
        by_name = self._names.match(name + slash)
        by_path = self._paths.match(relative + slash, self._prefix_length)
        if not (by_name or by_path):
            return None
        groups = (match.lastgroup for match in (by_name, by_path) if match)
        return self._rules[max(int(group.removeprefix("line")) for group in groups if group)]


def _path_expression(glob: str) -> str:
    *folders, name = glob.split("/")
    above = "".join("(?:[^/]+/)*" if part == "**" else f"{_name_expression(part)}/" for part in folders)
    return above + ("(?:[^/]+/)*[^/]+" if name == "**" else _name_expression(name))


def _name_expression(glob: str) -> str:
    pieces = [""]
    for token in _GLOB_TOKEN.findall(glob):
        if token == "*":
            pieces.append("")
        elif token == "?":
            pieces[-1] += "[^/]"
        elif token.startswith("[") and len(token) > 1:
            pieces[-1] += "(?!/)" + translate(re.sub(r"^\[\^", "[!", token))[:-2]  # Without its end anchor.
        else:
            pieces[-1] += re.escape(token[-1])
    if len(pieces) == 1:
        return pieces[0]
    first, *middle, last = pieces
    # Atomic groups keep a rule with many stars from backtracking for hours.
    expression = first + "".join(f"(?>[^/]*?{piece})" for piece in middle) + f"[^/]*{last}"
    return expression if any(pieces) else "[^/]+"
