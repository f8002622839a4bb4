"""Real models, the smallest of each role, prepared once and kept between runs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs
import pytest
from hypothesis import settings

import localhyde

REPOSITORY = Path(__file__).parent.parent
SAMPLE = REPOSITORY / "docs" / "sample"
SHARED = REPOSITORY.parent / "shared"
CACHE = platformdirs.user_cache_path("localhyde-tests")
WEBGPU = {"PYTHONPATH": str(Path(sys.prefix, "webgpu"))}
"""Where `make test` puts the plug-in."""
ENCODER, RERANKER, WRITER = "all-MiniLM-L6-v2", "ms-marco-MiniLM-L6-v2", "SmolLM2-135M-Instruct"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="needs the shared collections")


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """Every test starts with no index, no model and no settings."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("LOCALHYDE_HOME", str(home / "indexes"))
    monkeypatch.setenv("LOCALHYDE_MODELS", str(home / "models"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    monkeypatch.setenv("LOCALHYDE_DEVICE", "cpu")
    monkeypatch.delenv("LOCALHYDE_PASSPHRASE", raising=False)
    return home


@pytest.fixture(scope="session")
def prepared_models():
    folder = CACHE / "models"
    command = [sys.executable, "-m", "localhyde", "models", "fetch", ENCODER, RERANKER, WRITER]
    subprocess.run(command, env=os.environ | WEBGPU | {"LOCALHYDE_MODELS": str(folder)}, check=True)
    return folder


@pytest.fixture
def models(prepared_models, isolated, monkeypatch):
    """The shared models. A test that changes them takes `own_models`."""
    monkeypatch.setenv("LOCALHYDE_MODELS", str(prepared_models))
    return prepared_models


@pytest.fixture
def own_models(prepared_models, isolated):
    """A private copy of the encoder alone."""
    shutil.copytree(prepared_models / ENCODER, isolated / "models" / ENCODER)
    return isolated / "models"


@pytest.fixture
def sample(tmp_path):
    return Path(shutil.copytree(SAMPLE, tmp_path / "sample"))


@pytest.fixture
def indexed(tmp_path):
    """Writes {relative path: text or bytes} into a folder and returns its updated index."""
    opened = []

    def build(files, name="folder"):
        write_files(tmp_path / name, files)
        opened.append(localhyde.open(tmp_path / name))
        opened[-1].update()
        return opened[-1]

    yield build
    for index in opened:
        index.close()


def write_files(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def names(results):
    return [hit.passage.relative for hit in results.hits]


def cli(*arguments, env=None, **options):
    """Runs the real command."""
    command = [sys.executable, "-m", "localhyde", *map(str, arguments)]
    options.setdefault("stdin", subprocess.DEVNULL)
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", env=os.environ | (env or {}), **options
    )
