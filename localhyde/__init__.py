"""Fully local search for confidential folders.

with localhyde.open("~/matters/acme") as index:
    index.update()
    for hit in index.search("can we walk away early?").hits:
        print(hit.path, hit.location, hit.text)
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from localhyde.errors import (
    LocalhydeError,
    PassphraseNeededError,
    ProtectionChoiceError,
    WrongPassphraseError,
)

# onnxruntime reads this once, from native code, as it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

if TYPE_CHECKING:
    from localhyde.answering.answers import Answer
    from localhyde.api.forgetting import forget, let_back_in
    from localhyde.api.index import Index
    from localhyde.api.moving import relink
    from localhyde.api.opening import across, open
    from localhyde.api.protecting import change_passphrase
    from localhyde.confinement.network import ban_network
    from localhyde.inference.devices import placements, use_device
    from localhyde.search.results import Hit, Results

__all__ = [
    "Answer",
    "Hit",
    "Index",
    "LocalhydeError",
    "PassphraseNeededError",
    "ProtectionChoiceError",
    "Results",
    "WrongPassphraseError",
    "across",
    "ban_network",
    "change_passphrase",
    "forget",
    "let_back_in",
    "open",
    "placements",
    "relink",
    "use_device",
]

# Imported on first use, so that `--help` and the reader processes start at once.
_HOMES = {
    "Answer": "answering.answers",
    "Hit": "search.results",
    "Index": "api.index",
    "Results": "search.results",
    "across": "api.opening",
    "ban_network": "confinement.network",
    "change_passphrase": "api.protecting",
    "forget": "api.forgetting",
    "let_back_in": "api.forgetting",
    "open": "api.opening",
    "placements": "inference.devices",
    "relink": "api.moving",
    "use_device": "inference.devices",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'localhyde' has no attribute {name!r}")
    return getattr(import_module(f"localhyde.{_HOMES[name]}"), name)
