"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from localhyde.cli.terminal import tell
from localhyde.inert import inert_line
from localhyde.inference import devices
from localhyde.options import Options

folder_argument = click.argument("folder", required=False, type=click.Path(path_type=Path, readable=False))
ignore_option = click.option(
    "--ignore/--no-ignore",
    default=None,
    help="Leave out, or take in, hidden files and those that .gitignore excludes. Remembered for the folder.",
)


def split_option(default: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return click.option(
        "--split", default=default, show_default=True, help="The file in qrels/, for BEIR layout."
    )


def device_option(*, telling: bool = True) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Where each model runs is said if a device was named, or a GPU is used or was expected."""

    def apply(context: click.Context, parameter: click.Parameter, device: str | None) -> None:
        def told(placement: devices.Placement) -> None:
            if device or placement.obstacle or placement.device != devices.CPU:
                tell(inert_line(str(placement)))

        devices.use_device(device or devices.wanted())
        if telling:
            devices.listeners.append(told)

    return click.option(
        "--device",
        type=click.Choice(devices.DEVICES),
        callback=apply,
        expose_value=False,
        help="Where models run. auto, the default, takes a GPU if one works; gpu fails without one.",
    )


def writer_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Each is named after its field of `Options`."""
    for option in (
        click.option(
            "--question-weight", type=float, help="The question's share of the search vector, 0 to 1."
        ),
        click.option("--temperature", default=Options.temperature, show_default=True, help="The writer's."),
        click.option(
            "--length", default=Options.length, show_default=True, help="Tokens in each hypothesis."
        ),
        click.option(
            "--hypotheses", default=Options.hypotheses, show_default=True, help="How many to write."
        ),
        click.option(
            "--style", shell_complete=_styles, help="A style's name, or your own instruction to the writer."
        ),
    ):
        command = option(command)
    return command


def with_settings(options: dict[str, Any]) -> dict[str, Any]:
    """The settings file fills in the options that the command line left out."""
    from localhyde import settings

    source = click.get_current_context().get_parameter_source
    chosen = settings.load().search
    return options | {
        name: value for name, value in chosen.items() if source(name) is ParameterSource.DEFAULT
    }


def _styles(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    from localhyde.search.styles import STYLES

    return [name for name in STYLES if name.startswith(typed)]
