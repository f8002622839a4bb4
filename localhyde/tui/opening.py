"""From a folder to its open index, asking whatever has to be asked on the way."""

from __future__ import annotations

from asyncio import to_thread
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual.app import App

import localhyde
from localhyde.errors import PassphraseNeededError, ProtectionChoiceError, WrongPassphraseError
from localhyde.tui.screens.choice import Choice, Option, confirmed
from localhyde.tui.wording import folder_name

if TYPE_CHECKING:
    from localhyde.api.index import Index
    from localhyde.tui.screens.form import Form


def has_index(folder: Path) -> bool:
    from localhyde.api.opening import indexed_root

    return indexed_root(folder) is not None


def _known_folders() -> list[Path]:
    from localhyde.api.opening import known_folders

    return known_folders()


async def pick_folder(app: App[Any], start: Path) -> Path | None:
    from localhyde.tui.screens.folders import FolderPicker

    step = await app.push_screen_wait(FolderPicker(await to_thread(_known_folders), start))
    return step.folder if step else None


async def may_index(app: App[Any], folder: Path) -> bool:
    """A home folder is indexed only after a plain yes."""
    if not Path.home().resolve().is_relative_to(folder):
        return True
    text = (
        f"{folder_name(folder)} holds all your files. Indexing it may take hours, "
        "and puts a copy of all their text in one place."
    )
    return await confirmed(app, "Index your whole home folder?", text, "Index it")


async def open_index(app: App[Any], folder: Path, encrypt: bool = False) -> Index | None:
    """None if the user cancels."""
    passphrase, plain = None, False
    while True:
        try:
            return await to_thread(
                localhyde.open, folder, passphrase=passphrase, encrypt=encrypt, allow_plain=plain
            )
        except ProtectionChoiceError as error:
            options = [Option(True, "Encrypt the index"), Option(False, "Keep a plain index anyway")]
            chosen = await app.push_screen_wait(Choice("Protect the index?", options, error.cause))
            if chosen is None:
                return None
            encrypt, plain = chosen, not chosen
        except (PassphraseNeededError, WrongPassphraseError) as error:
            if not (values := await app.push_screen_wait(_passphrase_form(error))):
                return None
            passphrase = values[0]


def _passphrase_form(error: PassphraseNeededError | WrongPassphraseError) -> Form:
    from localhyde.tui.screens.form import Field, Form

    field = Field("Passphrase", secret=True)
    if isinstance(error, PassphraseNeededError) and error.new:
        return Form(
            "Encrypt the index",
            [field, Field("Once more", secret=True)],
            "It is asked for each time. If you lose it, index the folder again.",
            mistake=lambda values: None if values[0] == values[1] else "The two differ. Type them again.",
        )
    complaint = "That is not its passphrase. Try again." * isinstance(error, WrongPassphraseError)
    text = f"The index of {folder_name(error.folder)} is encrypted."
    return Form("Unlock the index", [field], text, complaint=complaint)
