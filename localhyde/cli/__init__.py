"""The command line: a thin shell over the API. Commands import what they need when they run."""

from localhyde.cli.entry import main

__all__ = ["main"]
