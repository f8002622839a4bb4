"""Which models to download, and what to do when one cannot be had."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from localhyde.errors import ModelError
from localhyde.inference import gpus
from localhyde.inference.cards import ROLES, Card, Role, card_named, default_card, shipped_cards
from localhyde.inference.installed import GPU_GRAPH, Model, choose, chosen, installed
from localhyde.paths import models_home
from localhyde.progress import Progress, Reporter, silent
from localhyde.provision.download import download
from localhyde.provision.install import install, sole_installer


@dataclass
class Fetcher:
    accept: Callable[[Card], bool]
    """Asked before a default with a non-commercial licence is downloaded. False takes its fallback."""
    tell: Callable[[str], None]
    report: Reporter = silent

    def fetch(self, names: Sequence[str] = ()) -> list[Model]:
        """Prepare the named models, or one for each role, and choose them. Sound ones are left alone."""
        cards = [card_named(name) for name in names]
        with sole_installer():
            return [*map(self._prepare, cards)] if cards else [*map(self._fill, ROLES)]

    def _fill(self, role: Role) -> Model:
        with suppress(ModelError):  # A damaged manifest: start again from the default.
            if model := chosen(role):
                if model.name not in shipped_cards():
                    model.verify()
                    return model
                return self._prepare(model.card)
        card = default_card(role)
        if not card.fallback:
            return self._prepare(card)
        if card.commercial or self.accept(card):
            try:
                return self._prepare(card)
            except ModelError as error:
                self.tell(f"{error}\nPreparing {card.fallback} instead of {card.name}.")
        return self._prepare(card_named(card.fallback))

    def _prepare(self, card: Card) -> Model:
        try:
            model = installed(card.name)
            model.verify()
            if card.role != "writer" and GPU_GRAPH not in model.checksums and gpus.candidates():
                raise ModelError(f"{card.name} was prepared for the CPU only.")
        except ModelError:
            if not card.commercial:
                self.tell(f"{card.name} is licensed under {card.licence}: no commercial use.")
            folder = models_home() / ".downloads" / card.name
            self.report(Progress(f"Downloading {card.name}"))
            download(card, folder)
            model = install(card, folder, self.report)
            shutil.rmtree(folder)
        choose(card)
        return model
