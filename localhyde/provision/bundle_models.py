"""The installer's last step, run by the new program: putting a bundle's models in their place."""

import json
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from localhyde.errors import ModelError
from localhyde.inference.cards import ROLES
from localhyde.inference.installed import choose, chosen, installed
from localhyde.paths import models_home
from localhyde.provision.bundle_installer import DESCRIPTION
from localhyde.provision.install import sole_installer


def adopt(bundle: Path) -> None:
    """A sound model of the same name stays, as does each choice, because indexes depend on them."""
    with sole_installer():
        in_use = []
        for role in ROLES:
            with suppress(ModelError):  # A damaged model gives way to the bundle's.
                in_use += [model.card] if (model := chosen(role)) else []
        for source in sorted(bundle.glob("models/*")):
            _copy_unless_sound(source)
        offered = [installed(name).card for name in json.loads((bundle / DESCRIPTION).read_bytes())["chosen"]]
        for card in [*offered, *in_use]:
            choose(card)


def _copy_unless_sound(source: Path) -> None:
    try:
        installed(source.name).verify()
    except ModelError:
        draft, target = models_home() / ".draft", models_home() / source.name
        shutil.rmtree(draft, ignore_errors=True)
        shutil.copytree(source, draft)
        shutil.rmtree(target, ignore_errors=True)
        draft.rename(target)


if __name__ == "__main__":
    adopt(Path(sys.argv[1]))
