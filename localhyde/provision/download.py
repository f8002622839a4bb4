"""Downloading a card's files from the Hugging Face hub. No other module uses the network."""

import os
from pathlib import Path

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

from huggingface_hub import hf_hub_download

from localhyde.errors import ModelError
from localhyde.inference.cards import Card
from localhyde.inference.installed import sha256


def download(card: Card, folder: Path) -> None:
    """Files that an interrupted run finished are kept."""
    for name, checksum in card.files.items():
        try:
            path = Path(hf_hub_download(card.repository, name, revision=card.revision, local_dir=folder))
        except Exception as error:  # The hub's client passes on the errors of whichever HTTP library it uses.
            cause = str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")
            raise ModelError(
                f"{card.repository} could not be downloaded ({cause}). "
                "Try again, or copy its files here and run `localhyde models add PATH`."
            ) from error
        if checksum and sha256(path) != checksum:
            path.unlink()
            raise ModelError(f"{name} of {card.repository} arrived with the wrong checksum. Try again.")
