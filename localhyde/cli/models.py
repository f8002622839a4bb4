"""`localhyde models`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from localhyde.cli.terminal import is_interactive, tell
from localhyde.errors import ModelError, ModelMissingError
from localhyde.progress import Progress

if TYPE_CHECKING:
    from localhyde.inference.cards import Card
    from localhyde.inference.installed import Model


@click.group()
def models() -> None:
    """Get, list and check models."""


def _report(progress: Progress) -> None:
    tell(f"{progress.step}...")


def _accept(card: "Card") -> bool:
    terms = (
        f"The default encoder, {card.name}, is licensed under {card.licence}, which forbids commercial use."
    )
    if not is_interactive():
        tell(f"{terms}\nFor work, run `localhyde models fetch {card.fallback}`, which is MIT-licensed.")
        return True
    return not click.confirm(f"{terms}\nUse {card.fallback} (MIT) instead?", default=None, err=True)


def _announce(model: "Model") -> None:
    checked = f", cosine to fp32 {model.agreement:.4f}" if model.agreement else ""
    tell(f"The {model.card.role} is {model.name} ({model.form}{checked}).")


@models.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
def fetch(names: tuple[str, ...]) -> None:
    """Download and prepare the named models, or an encoder, a reranker and a writer."""
    from localhyde.provision.fetch import Fetcher

    for model in Fetcher(_accept, tell, _report).fetch(names):
        _announce(model)


@models.command()
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--name", help="Its name. A card's name applies that card's settings and checks.")
def add(path: Path, name: str | None) -> None:
    """Prepare a checkpoint folder or a GGUF chat model, without a network."""
    from localhyde.provision import install

    _announce(install.add(path, name, _report))


@models.command("list")
def list_models() -> None:
    """List the known models. A star marks the one in use for each role."""
    from localhyde.inference.cards import ROLES, shipped_cards
    from localhyde.inference.installed import chosen, installed, installed_names

    present = {name: installed(name) for name in installed_names()}
    cards = shipped_cards() | {name: model.card for name, model in present.items()}
    in_use = {model.name for role in ROLES if (model := chosen(role))}
    for card in sorted(cards.values(), key=lambda card: (card.role, card.name.lower())):
        form = present[card.name].form if card.name in present else "not installed"
        click.echo(
            f"{'*' if card.name in in_use else ' '} {card.name:<38} {card.role:<9} {card.licence:<13} {form}"
        )


@models.command()
def verify() -> int:
    """Check every installed model against its checksums."""
    from localhyde.inference.installed import installed, installed_names

    if not installed_names():
        raise ModelMissingError("No models are installed. Run `localhyde models fetch`.")
    status = 0
    for name in installed_names():
        try:
            installed(name).verify()
            click.echo(f"{name}: sound")
        except ModelError as error:
            tell(f"localhyde: {error}")
            status = 2
    return status
