"""Installs localhyde from this folder. It needs no network, compiler or package index, and touches no index.

A bundle carries this file as install.py. It uses only the standard library, and syntax that an old Python 3
can read far enough to say that it is the wrong one.
"""

import argparse
import hashlib
import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

DESCRIPTION = "bundle.json"
CHECKSUMS = "SHA256SUMS"


class RefusalError(Exception):
    pass


def this_machine() -> "dict[str, str]":
    return {
        "python": f"{platform.python_implementation()} {sys.version_info[0]}.{sys.version_info[1]}"
        + getattr(sys, "abiflags", "").strip("m"),
        "platform": f"{sys.platform}-{platform.machine()}",
        "libc": " ".join(platform.libc_ver()).strip(),
    }


def cpu_features() -> "set[str]":
    """Empty where the system does not list them."""
    listing = Path("/proc/cpuinfo")
    for line in listing.read_text().splitlines() if listing.exists() else []:
        if line.startswith(("flags", "Features")):
            return set(line.partition(":")[2].split())
    return set()


def _libc(text: str) -> "tuple[str, list[int]]":
    name, _, version = text.partition(" ")
    return name, [int(part) for part in version.split(".") if part.isdigit()]


def _check_fit(bundle: Path) -> None:
    wanted, here = json.loads((bundle / DESCRIPTION).read_text("utf-8")), this_machine()
    if wanted["platform"] != here["platform"]:
        raise RefusalError(
            f"This bundle is for {wanted['platform']}, not {here['platform']}. "
            "Make one on a machine like this."
        )
    if wanted["python"] != here["python"]:
        raise RefusalError(
            f"This bundle is for {wanted['python']}, not {here['python']}. "
            "Run the installer with that Python, or make a bundle with this one."
        )
    (name, least), (own_name, own) = _libc(wanted["libc"]), _libc(here["libc"])
    if name != own_name or own < least:
        raise RefusalError(
            f"This bundle needs {wanted['libc']} or newer, not {here['libc'] or 'another libc'}. "
            "Make one on a system as old as this."
        )
    lacking = sorted(set(wanted["cpu"]) - cpu_features())
    if lacking and cpu_features():
        raise RefusalError(
            f"This CPU lacks {', '.join(lacking)}, which the bundle needs. "
            "Make one with `localhyde bundle --old-cpu`, which needs only SSE4.2."
        )


def _verify(bundle: Path) -> None:
    listed = {line[66:]: line[:64] for line in (bundle / CHECKSUMS).read_text("utf-8").splitlines()}
    present = [path for kind in ("wheels", "models") for path in (bundle / kind).rglob("*") if path.is_file()]
    for name in sorted({DESCRIPTION, *listed, *(path.relative_to(bundle).as_posix() for path in present)}):
        if not (bundle / name).is_file() or _sha256(bundle / name) != listed.get(name):
            raise RefusalError(
                f"{name} is missing or does not match {CHECKSUMS}. "
                "Copy the archive again, and unpack it into an empty folder."
            )


def _sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        for block in iter(lambda: file.read(1 << 20), b""):
            digest.update(block)
    return digest.hexdigest()


def _run(step: str, *command: "str | Path") -> None:
    print(f"{step}...", flush=True)
    # No setting of this machine may send pip to look elsewhere.
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("PIP_", "PYTHON"))
    }
    environment.update(PIP_CONFIG_FILE=os.devnull, ORT_DISABLE_TELEMETRY="1")
    environment.pop("LOCALHYDE_PASSPHRASE", None)
    done = subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True)
    if done.returncode:
        cause = (done.stderr.strip() or done.stdout.strip() or f"status {done.returncode}").splitlines()[-1]
        raise RefusalError(f"{step} failed ({cause}). Mend that and run the installer again.")


def _install(bundle: Path, prefix: Path) -> Path:
    """An earlier installation keeps working until the new one is whole."""
    programs, command = prefix / "lib" / "localhyde", prefix / "bin" / "localhyde"
    for folder in (programs, command.parent):
        folder.mkdir(parents=True, exist_ok=True)
    program = Path(tempfile.mkdtemp(prefix="program-", dir=programs))
    scripts = program / ("Scripts" if sys.platform == "win32" else "bin")
    python, wheels = scripts / "python", sorted(bundle.glob("wheels/*.whl"))
    pip = next(wheel for wheel in wheels if wheel.name.startswith("pip-")) / "pip"
    try:
        program.chmod(programs.stat().st_mode)
        _run("Making an environment", sys.executable, "-m", "venv", "--without-pip", program)
        _run(
            "Installing the wheels",
            python,
            pip,
            "install",
            "--no-index",
            "--no-deps",
            "--no-cache-dir",
            *wheels,
        )
        _run("Trying them on this CPU", python, "-P", "-m", "localhyde.inference.trial")
        _run("Copying the models", python, "-P", "-m", "localhyde.provision.bundle_models", bundle)
        link = program / "link"
        link.symlink_to(scripts / "localhyde")
        link.replace(command)
    except BaseException:
        shutil.rmtree(program, ignore_errors=True)
        raise
    for earlier in set(programs.glob("program-*")) - {program}:
        shutil.rmtree(earlier)
    return command


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument(
        "--prefix",
        type=Path,
        default=Path("~/.local"),
        help="the command goes into PREFIX/bin (default ~/.local)",
    )
    prefix, bundle = parser.parse_args().prefix.expanduser().resolve(), Path(__file__).resolve().parent
    try:
        print("Verifying the checksums...", flush=True)
        _verify(bundle)
        _check_fit(bundle)
        command = _install(bundle, prefix)
    except (RefusalError, OSError) as error:
        print(f"install.py: {error}", file=sys.stderr)
        sys.exit(2)
    print(f"Installed. Run `{command} doctor` to check it, and `{command} FOLDER` to search.")


if __name__ == "__main__":
    main()
