"""The network ban: putting it in force, and telling whether it is."""

import socket
from typing import NamedTuple

from localhyde.confinement import seccomp

_obstacle: str | None = "this program has not called localhyde.ban_network()"


class BanStatus(NamedTuple):
    enforced: bool
    description: str


def ban_network(*, launcher: bool = True) -> BanStatus:
    """Have the kernel deny IP sockets to this process, its threads and its children. It cannot be undone.

    Sockets that are open already stay open. `launcher` first sets aside the process through which
    `launch` starts editors and viewers outside the ban.
    """
    global _obstacle
    if _obstacle:
        if launcher:
            from localhyde.confinement.launcher import stand_by

            stand_by()
        _obstacle = seccomp.install()
    return ban_status()


def ban_status() -> BanStatus:
    """What is in force, as the kernel answers now."""
    # The filter denies this family with the rest, and asking for it puts no IP call in a user's trace.
    if not _obstacle and is_denied(socket.AF_UNSPEC):
        return BanStatus(True, "The kernel denies IP sockets to this process and its workers.")
    return BanStatus(False, f"The network ban is not enforced: {_obstacle or 'the filter has no effect'}.")


def is_denied(family: socket.AddressFamily) -> bool:
    try:
        socket.socket(family).close()
    except OSError as error:
        return isinstance(error, PermissionError)
    return False
