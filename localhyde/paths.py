"""Where localhyde keeps its files."""

import os
from pathlib import Path

import platformdirs


def _place(variable: str, default: str) -> Path:
    chosen = os.environ.get(variable)
    if chosen:
        return Path(chosen).expanduser().resolve()
    return platformdirs.user_data_path("localhyde", appauthor=False).resolve() / default


def indexes_home() -> Path:
    return _place("LOCALHYDE_HOME", "indexes")


def models_home() -> Path:
    return _place("LOCALHYDE_MODELS", "models")
