"""Where the models are to run, and where they do. It imports no runtime."""

import os
from collections.abc import Callable
from typing import NamedTuple

from localhyde.errors import InputError

DEVICES = ("auto", "cpu", "gpu")
VARIABLE = "LOCALHYDE_DEVICE"
CPU = "the CPU"


class Placement(NamedTuple):
    model: str
    device: str
    obstacle: str = ""
    """Why it is not on a GPU, if there was reason to expect that."""

    def __str__(self) -> str:
        return f"{self.model} runs on {self.device}. {self.obstacle}".strip()


listeners: list[Callable[[Placement], None]] = []
_placements: dict[str, Placement] = {}


def use_device(device: str) -> None:
    """From now on run models on "cpu", on "gpu" or fail, or with "auto" on a GPU if one works."""
    os.environ[VARIABLE] = _checked(device)


def wanted() -> str:
    return _checked(os.environ.get(VARIABLE) or "auto")


def _checked(device: str) -> str:
    if device not in DEVICES:
        raise InputError(f"There is no device {device!r}. Give --device or {VARIABLE} auto, cpu or gpu.")
    return device


def place(placement: Placement) -> None:
    _placements[placement.model] = placement
    for listener in listeners:
        listener(placement)


def placements() -> list[Placement]:
    """Where each model that has been loaded runs."""
    return list(_placements.values())
