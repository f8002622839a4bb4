"""The Linux system-call filter that denies every socket but Unix ones.

libseccomp's bindings need a system library that an air-gapped machine may lack, and the program is short.
"""

import ctypes
import errno
import os
import struct
import sys
from typing import NamedTuple


class _Architecture(NamedTuple):
    audit: int
    socket: int
    seccomp: int


_ARCHITECTURES = {
    "x86_64": _Architecture(0xC000003E, 41, 317),
    "aarch64": _Architecture(0xC00000B7, 198, 277),
}
_IO_URING_SETUP = 425  # A ring can open sockets without calling socket().
_FIRST_X32_CALL = 0x40000000
_AF_UNIX = 1

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16  # Offsets in struct seccomp_data.
_ALLOW, _DENY = 0x7FFF0000, 0x00050000 | errno.EACCES
_PR_SET_NO_NEW_PRIVS, _SET_MODE_FILTER, _ALL_THREADS = 38, 1, 1


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def _instructions(architecture: _Architecture) -> list[tuple[int, int, int, int]]:
    """Each is an operation, how many to skip if true, how many if false, and an operand."""
    return [
        (_LOAD, 0, 0, _ARCHITECTURE),
        (_IF_EQUAL, 0, 6, architecture.audit),  # Another ABI numbers its calls differently.
        (_LOAD, 0, 0, _NUMBER),
        (_IF_AT_LEAST, 4, 0, _FIRST_X32_CALL),
        (_IF_EQUAL, 3, 0, _IO_URING_SETUP),
        (_IF_EQUAL, 0, 3, architecture.socket),
        (_LOAD, 0, 0, _FIRST_ARGUMENT),
        (_IF_EQUAL, 1, 0, _AF_UNIX),
        (_RETURN, 0, 0, _DENY),
        (_RETURN, 0, 0, _ALLOW),
    ]


def install() -> str | None:
    """Filter every thread of this process and all that it starts, for good. Returns why it could not."""
    if sys.platform != "linux":
        return "only Linux can enforce it"
    machine = os.uname().machine
    if machine not in _ARCHITECTURES or struct.calcsize("P") != 8:
        return f"there is no filter for this build of Python on {machine}"
    instructions = _instructions(_ARCHITECTURES[machine])
    program = _Program(len(instructions), b"".join(struct.pack("HBBI", *each) for each in instructions))
    libc, word = ctypes.CDLL(None, use_errno=True), ctypes.c_long
    call = map(word, (_ARCHITECTURES[machine].seccomp, _SET_MODE_FILTER, _ALL_THREADS))
    if libc.prctl(*map(word, (_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))) or libc.syscall(
        *call, ctypes.byref(program)
    ):
        return f"the kernel refused the filter ({os.strerror(ctypes.get_errno())})"
    return None
