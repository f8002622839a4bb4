"""The `localhyde` command, and the one place where errors become messages and exit statuses."""

import os
import sys
from typing import NoReturn

import click

from localhyde.cli import evaluate, index, models, search, status, ui
from localhyde.cli.completion import completion
from localhyde.cli.examples import add_examples
from localhyde.cli.terminal import tell
from localhyde.errors import LocalhydeError
from localhyde.inert import inert_line


class _Commands(click.Group):
    """Takes a first argument that names no command for the folder to open in the UI."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        own = {*self.commands, "-h", "--help", "--version"}
        return super().parse_args(
            ctx, args if ctx.resilient_parsing or (args and args[0] in own) else ["ui", *args]
        )


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="localhyde")
def cli() -> None:
    """Search a folder by words and by meaning, without a network.

    `localhyde [FOLDER]` opens the terminal UI.
    """


for command in (ui.ui, search.search, index.index, status.status, evaluate.evaluate, models.models):
    cli.add_command(command)
cli.add_command(completion)
add_examples(cli)


def main() -> NoReturn:
    try:
        status = cli.main(prog_name="localhyde", standalone_mode=False)
        sys.stdout.flush()
    except (click.Abort, KeyboardInterrupt):
        status = 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more on exit.
        status = 0
    except click.ClickException as error:
        error.show()
        status = 2
    except LocalhydeError as error:
        tell(f"localhyde: {inert_line(str(error))}")
        status = 2
    except OSError as error:
        tell(
            f"localhyde: {inert_line(str(error))}. Check the path, its permissions and the disk's free space."
        )
        status = 2
    sys.exit(status or 0)
