"""Checking that this machine, its models and its indexes are fit for use."""

import platform
import signal
import socket
import stat
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Literal, NamedTuple

from localhyde.api.listing import unlabelled
from localhyde.confinement.network import ban_status, is_denied
from localhyde.confinement.passphrase import environment_without
from localhyde.cores import usable_cores
from localhyde.errors import LocalhydeError, ProtectionError
from localhyde.indexing import volumes
from localhyde.indexing.encoders import encoder_for
from localhyde.indexing.update import presence_of
from localhyde.inference import devices
from localhyde.inference.cards import ROLES
from localhyde.inference.installed import chosen, installed, installed_names
from localhyde.paths import indexes_home
from localhyde.provision.bundle_installer import cpu_features
from localhyde.store import integrity, lifecycle
from localhyde.store.labels import labels
from localhyde.store.locating import index_file

_FEATURES = ("sse4_2", "avx2", "fma", "f16c", "avx512f", "avx512_vnni", "avx_vnni", "asimd", "asimddp")


class Finding(NamedTuple):
    subject: str
    verdict: Literal["ok", "note", "failed"]
    text: str
    """For a note or a failure, it ends with what to do."""


def examine() -> Iterator[Finding]:
    yield _network()
    yield from _processor()
    yield from _models()
    yield _permissions()
    for label in labels():
        if index_file(label.folder).exists():
            yield _index(label.folder)
    for entry in unlabelled():
        yield Finding("index", "failed", entry.problem)


def _network() -> Finding:
    status = ban_status()
    if status.enforced and is_denied(socket.AF_INET) and is_denied(socket.AF_INET6):
        return Finding(
            "network", "ok", f"{status.description} Opening an IPv4 and an IPv6 socket was refused."
        )
    advice = "Block localhyde with a firewall, or keep the machine offline."
    return Finding(
        "network", "failed" if sys.platform == "linux" else "note", f"{status.description} {advice}"
    )


def _processor() -> Iterator[Finding]:
    features = ", ".join(name for name in _FEATURES if name in cpu_features()) or "features unknown"
    passed, fault = _trial()
    if not passed:
        yield Finding("cpu", "failed", f"{platform.machine()} ({features}). {fault}")
    else:
        yield Finding("cpu", "ok", f"{platform.machine()} ({features}) runs the compiled libraries.")
    wanted, cores = devices.wanted(), usable_cores()
    yield Finding("device", "ok", f"The choice is {wanted}, and {cores} of the CPU's cores may be used.")


def _models() -> Iterator[Finding]:
    for name in installed_names():
        try:
            model = installed(name)
            model.verify()
        except LocalhydeError as error:
            yield Finding("model", "failed", str(error))
            continue
        passed, said = _trial(name)
        if not passed:
            yield Finding("model", "failed", f"{name}: {said}")
        else:
            proof = "it writes" if model.card.role == "writer" else "it reproduces its probe"
            yield Finding("model", "ok", f"{name}: the checksums match, and {proof}. {said}")
    for role in ROLES:
        try:
            if not chosen(role):
                yield Finding("model", "note", f"There is no {role}. Run `localhyde models fetch`.")
        except LocalhydeError:
            return  # Reported above.


def _trial(*name: str) -> tuple[bool, str]:
    """Run native code in a process of its own, since an illegal instruction cannot be caught."""
    command = [sys.executable, "-P", "-m", "localhyde.inference.trial", *name]
    done = subprocess.run(
        command, capture_output=True, text=True, errors="replace", env=environment_without()
    )
    if done.returncode == -signal.SIGILL:
        return False, (
            "A library was compiled for a newer CPU. Reinstall it here with `pip install --force-reinstall "
            "--no-cache-dir llama-cpp-python hnswlib`, or from a bundle made with `--old-cpu`."
        )
    silent_end = f"The trial ended with status {done.returncode}. Install localhyde again."
    return not done.returncode, done.stdout.strip() or silent_end


def _permissions() -> Finding:
    home = indexes_home()
    if sys.platform == "win32":
        return Finding(
            "permissions", "note", f"Not checked on Windows. Keep {home} inside your user profile."
        )
    files = [path for path in home.rglob("*") if path.is_file()]
    if exposed := [path for path in files if path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)]:
        return Finding("permissions", "failed", f"Others may open {exposed[0]}. Run `chmod -R go= {home}`.")
    return Finding("permissions", "ok", f"Only their owner can open the files in {home}.")


def _index(folder: Path) -> Finding:
    try:
        with closing(lifecycle.open_store(folder, None)) as store:
            integrity.check(store)
            encoder_for(store)
            if (state := presence_of(store, folder)) != "present":
                return Finding("index", "note", str(volumes.absence(folder, state)))
            mend = "Run `localhyde index FOLDER`."
            if integrity.has_damaged_graph(store):
                return Finding("index", "failed", f"{folder}: a graph is damaged, which slows search. {mend}")
            if store.get("to erase") or not store.get("text complete"):
                return Finding("index", "note", f"{folder}: its last update has not finished. {mend}")
            return Finding(
                "index", "ok", f"{folder}: sound, and {'' if store.encrypted else 'not '}encrypted."
            )
    except ProtectionError:
        return Finding("index", "note", f"{folder}: locked, so not checked. Set its LOCALHYDE_PASSPHRASE.")
    except LocalhydeError as error:
        return Finding("index", "failed", f"{folder}: {error}")
