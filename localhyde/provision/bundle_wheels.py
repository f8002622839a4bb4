"""The wheels of a bundle: localhyde itself and the versions that it runs with here, fit for other CPUs."""

import os
import platform
import subprocess
import sys
import sysconfig
import zipfile
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs

from localhyde.errors import InputError

_COMPILED = ("llama-cpp-python", "hnswlib")
"""These have no published wheels, and by default compile for the very CPU that builds them."""
_SSE = {"sse4_2": "SSE42"}
_AVX2 = {"avx": "AVX", "avx2": "AVX2", "bmi2": "BMI2", "fma": "FMA", "f16c": "F16C"}
"""Each feature as the kernel names it, and as llama.cpp does."""
_COMPILER_VARIABLES = ("CFLAGS", "CXXFLAGS", "CPPFLAGS", "SKBUILD_", "CMAKE_ARGS", "SOURCE_DATE_EPOCH")
_INSTALLER_FILES = ("INSTALLER", "REQUESTED", "RECORD", "direct_url.json")


def baseline(old_cpu: bool) -> list[str]:
    """The features that the target's CPU must have."""
    return [*_SSE, *(() if old_cpu else _AVX2)] if platform.machine() in ("x86_64", "AMD64") else []


def gather(folder: Path, features: list[str], tell: Callable[[str], None]) -> None:
    compiled = [_portable_wheel(name, features, tell) for name in _COMPILED]
    tell("Collecting the wheels...")
    with TemporaryDirectory() as scratch:
        pins = Path(scratch, "pins.txt")
        versions = {each.name: each.version for each in metadata.distributions()}
        pins.write_text("".join(f"{n}=={v}\n" for n, v in versions.items() if n not in ("localhyde", "pip")))
        own = own_wheel(Path(scratch))
        # pip comes along because many a Python has no ensurepip.
        _pip_wheel(folder, features, "--constraint", pins, *compiled, f"{own}[ocr]", "pip")


def _portable_wheel(name: str, features: list[str], tell: Callable[[str], None]) -> Path:
    """Kept between runs, in a folder that nothing else builds into."""
    level = "avx2" if "avx2" in features else "plain"
    target = f"{sys.implementation.cache_tag}-{sysconfig.get_platform()}-{level}"
    kept, version = platformdirs.user_cache_path("localhyde") / "wheels" / target, metadata.version(name)
    pattern = f"{name.replace('-', '_')}-{version}-*.whl"
    if not any(map(zipfile.is_zipfile, kept.glob(pattern))):
        tell(f"Compiling {name} for other CPUs. This is done once, and can take ten minutes...")
        _pip_wheel(kept, features, "--no-deps", "--no-binary", name, f"{name}=={version}")
    return next(kept.glob(pattern))


def own_wheel(folder: Path) -> Path:
    """localhyde is in no package index: a checkout is built, and an installed copy is packed up again."""
    checkout = Path(__file__).parents[2]
    if (checkout / "pyproject.toml").is_file() and (checkout / "models").is_dir():
        _pip_wheel(folder, [], "--no-deps", checkout)
        return next(folder.glob("localhyde-*.whl"))
    installed = metadata.distribution("localhyde")
    files = [
        f for f in installed.files or [] if f.hash and f.parts[0] != ".." and f.name not in _INSTALLER_FILES
    ]
    wheel = folder / f"localhyde-{installed.version}-py3-none-any.whl"
    record = f"localhyde-{installed.version}.dist-info/RECORD"
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in files:
            archive.writestr(str(file), file.read_binary())
        lines = [f"{f},{f.hash.mode}={f.hash.value},{f.size}\n" for f in files if f.hash]
        archive.writestr(record, "".join([*lines, f"{record},,\n"]))
    return wheel


def _pip_wheel(folder: Path, features: list[str], *arguments: str | Path) -> None:
    switches = [f"GGML_{own}={'ON' if name in features else 'OFF'}" for name, own in (_SSE | _AVX2).items()]
    # Without OpenMP and OpenSSL, since a machine with no compiler may lack their libraries.
    options = ["GGML_NATIVE=OFF", "GGML_OPENMP=OFF", "LLAVA_BUILD=OFF", "LLAMA_OPENSSL=OFF", *switches]
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(_COMPILER_VARIABLES)
    }
    environment |= {"CMAKE_ARGS": " ".join(f"-D{option}" for option in options), "HNSWLIB_NO_NATIVE": "1"}
    if sys.platform == "linux":
        environment["LDFLAGS"] = "-Wl,--as-needed"
    # pip's cache holds what was compiled for this very CPU.
    command = [sys.executable, "-m", "pip", "wheel", "--no-cache-dir", "--wheel-dir", folder, *arguments]
    done = subprocess.run(
        list(map(str, command)), env=environment, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        lines = done.stderr.strip().splitlines() or ["no message"]
        cause = next((line for line in reversed(lines) if line.startswith("ERROR")), lines[-1])
        raise InputError(
            f"pip could not make the wheels ({cause.rstrip('.')}). "
            "A bundle is made on a machine with pip, a package index and a C++ compiler."
        )
