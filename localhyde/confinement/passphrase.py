"""The passphrase that scripts give in the environment, which no child process may inherit."""

import os

VARIABLE = "LOCALHYDE_PASSPHRASE"
_withdrawn: str | None = None


def withdraw() -> None:
    """Move it out of the environment. Only for a process that is localhyde's own."""
    global _withdrawn
    _withdrawn = os.environ.pop(VARIABLE, _withdrawn)


def or_environment(given: str | None) -> str | None:
    return given if given is not None else os.environ.get(VARIABLE) or _withdrawn or None


def environment_without() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name != VARIABLE}
