"""Opening an index for a command: asking on a terminal, and failing with the explicit choices in a script."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from localhyde.cli.terminal import is_interactive, tell
from localhyde.errors import PassphraseNeededError, ProtectionChoiceError, WrongPassphraseError
from localhyde.inert import inert_line

if TYPE_CHECKING:
    from localhyde.api.index import Index

T = TypeVar("T")
_TRIES = 3


def open_index(folder: Path, **options: Any) -> "Index":
    """`localhyde.open`, with the same options."""
    from localhyde.api import opening

    try:
        return unlocked(lambda passphrase: opening.open(folder, passphrase=passphrase, **options))
    except ProtectionChoiceError as error:
        if not is_interactive():
            raise
        tell(inert_line(error.cause))
        choice = "encrypt" if click.confirm("Encrypt the index?", default=True, err=True) else "allow_plain"
        return open_index(folder, **options | {choice: True})


def unlocked(job: Callable[[str | None], T]) -> T:
    """Run a job without a passphrase, and again with the user's for as long as it needs one."""
    passphrase, wrong = None, 0
    while True:
        try:
            return job(passphrase)
        except (PassphraseNeededError, WrongPassphraseError) as error:
            if isinstance(error, WrongPassphraseError):
                wrong += 1
            if not is_interactive() or wrong == _TRIES:
                raise
            if isinstance(error, PassphraseNeededError) and error.new:
                passphrase = ask_new_passphrase(error.folder)
                continue
            if wrong:
                tell("That passphrase is wrong.")
            passphrase = ask_passphrase(error.folder)


def ask_passphrase(folder: Path) -> str:
    return str(click.prompt(inert_line(f"Passphrase for {folder}"), hide_input=True, err=True))


def ask_new_passphrase(folder: Path) -> str:
    question = inert_line(f"New passphrase for {folder}")
    return str(click.prompt(question, hide_input=True, confirmation_prompt=True, err=True))
