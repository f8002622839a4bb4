"""The one settings file. A mistake in it is reported by key."""

import difflib
import os
import shlex
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import platformdirs

from localhyde.errors import InputError
from localhyde.options import Options

THEMES = ("dark", "light", "terminal")
_KEYS: dict[str, type] = {
    "search.mode": str,
    "search.k": int,
    "search.strategy": str,
    "search.hypotheses": int,
    "search.length": int,
    "search.temperature": float,
    "search.question_weight": float,
    "ui.theme": str,
    "ui.editor": str,
    "ui.viewer": str,
}
_KINDS = {str: "text in quotes", int: "a whole number", float: "a number"}


@dataclass(frozen=True)
class Settings:
    search: dict[str, Any] = field(default_factory=dict)
    """Defaults for fields of `Options`."""
    theme: str = "dark"
    editor: str = ""
    """A command, in which {path}, {line} and {page} are filled in. So is `viewer`."""
    viewer: str = ""


def settings_file() -> Path:
    if home := os.environ.get("XDG_CONFIG_HOME"):
        return Path(home) / "localhyde" / "settings.toml"
    return platformdirs.user_config_path("localhyde", appauthor=False) / "settings.toml"


def load() -> Settings:
    path = settings_file()
    try:
        tables = tomllib.loads(path.read_text("utf-8-sig"))
    except FileNotFoundError:
        return Settings()
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not valid TOML: {error}. Mend it or remove it.") from error
    for name, table in tables.items():
        inside = {f"{name}.{key}": value for key, value in table.items()} if isinstance(table, dict) else None
        for key, value in ({name: table} if inside is None else inside).items():
            if mistake := _mistake(key, value, known=_KEYS if inside else ()):
                raise InputError(f"{path}: {key}: {mistake}")
    return Settings(tables.get("search", {}), **tables.get("ui", {}))


def _mistake(key: str, value: Any, known: Iterable[str]) -> str | None:
    if key not in known:
        table, _, name = difflib.get_close_matches(key, _KEYS, 1, cutoff=0)[0].partition(".")
        return f"There is no such setting. The nearest is {name} under [{table}]."
    kind = _KEYS[key]
    if type(value) is not kind and (type(value), kind) != (int, float):
        return f"It cannot be {value!r}. Give {_KINDS[kind]}."
    table, _, name = key.partition(".")
    if name == "theme" and value not in THEMES:
        return f"There is no theme {value!r}. Try {', '.join(THEMES)}."
    try:
        if table == "search":
            Options(**{name: value})
        else:
            shlex.split(value)
    except InputError as error:
        return str(error)
    except ValueError:
        return "Its quotes do not pair up. Write it as you would in a shell."
    return None
