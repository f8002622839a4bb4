"""The `localhyde` command, and the one place where errors become messages and exit statuses."""

import gc
import os
import sys
from typing import NoReturn

import click

from localhyde.cli import (
    ask,
    bundle,
    doctor,
    evaluate,
    forget,
    index,
    judgements,
    models,
    passphrase,
    relink,
    search,
    status,
    tune,
    ui,
)
from localhyde.cli.completion import completion
from localhyde.cli.examples import add_examples
from localhyde.cli.terminal import tell
from localhyde.confinement.crashes import crash_report, keep_text_out_of_crashes
from localhyde.confinement.network import ban_network
from localhyde.confinement.passphrase import withdraw
from localhyde.errors import LocalhydeError
from localhyde.inert import inert_line


class _Commands(click.Group):
    """Takes a first argument that names no command for the folder to open in the UI."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, args if ctx.resilient_parsing else self.spelled_out(args))

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # With its errno, click would exit with 1, which means "no hits".
            raise BrokenPipeError from None

    def spelled_out(self, args: list[str]) -> list[str]:
        return args if args and args[0] in {*self.commands, "-h", "--help", "--version"} else ["ui", *args]


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="localhyde")
def cli() -> None:
    """Search a folder by words and by meaning, without a network.

    `localhyde [FOLDER]` opens the terminal UI.
    """


for command in (ui.ui, search.search, ask.ask, index.index, status.status, evaluate.evaluate, models.models):
    cli.add_command(command)
for command in (
    judgements.judgements,
    tune.tune,
    forget.forget,
    relink.relink,
    passphrase.passphrase,
    doctor.doctor,
    bundle.bundle,
    completion,
):
    cli.add_command(command)
add_examples(cli)


def _confine(args: list[str]) -> None:
    withdraw()
    if args[:2] != ["models", "fetch"] and args[0] != "bundle":
        ban_network(launcher=args[0] == "ui")
    keep_text_out_of_crashes()
    # Searches multiply no large matrices, and numpy's idle threads would spin on the encoder's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def main() -> NoReturn:
    try:
        _confine(cli.spelled_out(sys.argv[1:]))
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
    except Exception as error:
        tell(crash_report(error))
        status = 2
    gc.freeze()  # Spares the exit a search of every object for cycles.
    sys.exit(status or 0)
