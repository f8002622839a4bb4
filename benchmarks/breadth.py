"""The other commands, and the readers, on small and large inputs."""

import shutil
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmarks.large_files import large_files
from benchmarks.large_folder import prepare
from benchmarks.measuring import command, seconds
from benchmarks.setting import CACHE, COLLECTIONS, E5, emptied, environment, only_encoder
from localhyde.documents.pool import read_files

_REPOSITORY = Path(__file__).parents[1]


def commands() -> None:
    print(f"--help: {median(seconds(command, '--help') for _ in range(5)):.2f} s")
    for size in (5000, 100_000):
        folder = CACHE / f"querying-{size}" / "folder"
        with only_encoder(E5), environment(LOCALHYDE_HOME=folder.with_name("indexes")):
            prepare(folder, COLLECTIONS, size)
            for arguments in (["status"], ["index"], ["search", "insulin", "--mode", "keyword"]):
                taken = median(seconds(command, *arguments, folder) for _ in range(3))
                print(f"{' '.join(arguments)}, {size // 10:,} unchanged files: {taken:.2f} s")


def reading() -> None:
    """Ordinary files by ending, then long ones. Pictures and scans take OCR."""
    groups = defaultdict(list)
    for path in sorted((COLLECTIONS.parent / "documents").rglob("*.*")):
        groups[path.suffix.lower()].append(path)
    for ending in (".pdf", ".docx", ".pptx", ".xlsx", ".odt", ".eml", ".html", ".png", ".jpg", ".tiff"):
        if paths := groups[ending]:
            _time_reading(f"{len(paths)} {ending} files", paths)
    for path in large_files(CACHE / "large-files"):
        _time_reading(path.name, [path])


def _time_reading(label: str, paths: list[Path]) -> None:
    """The pool of readers, its start included, and then the whole command up to a keyword search."""
    found, home = [], emptied("reading")
    taken = seconds(found.extend, read_files(paths))
    letters = sum(len(b.text) for _, read in found for d in read.documents for b in d.blocks)
    (folder := home / "folder").mkdir()
    (folder / "cell.txt").write_text("So that the search has a hit.")
    for number, path in enumerate(paths):
        shutil.copyfile(path, folder / f"{number}{path.suffix}")
    with only_encoder(E5), environment(LOCALHYDE_HOME=home / "indexes"):
        whole = seconds(command, "search", "cell", folder, "--mode", "keyword")
    print(f"{label}, {letters:,} characters: read in {taken:.2f} s, searched in {whole:.2f} s", flush=True)


def installing() -> None:
    """It takes minutes and the network, so it is run only when it is named."""
    with tempfile.TemporaryDirectory() as clone:
        subprocess.run(["git", "clone", "--quiet", _REPOSITORY, clone], check=True)
        with environment(PIP_NO_CACHE_DIR="1"):  # Or llama.cpp would not be compiled.
            taken = seconds(subprocess.run, ["make", "-C", clone, "install"], check=True, capture_output=True)
    print(f"make install in a fresh clone: {taken:.0f} s")
    with environment(LOCALHYDE_MODELS=emptied("fetched")):
        for name in (E5, "ms-marco-MiniLM-L6-v2", "SmolLM2-1.7B-Instruct"):
            print(f"models fetch {name}: {seconds(command, 'models', 'fetch', name):.0f} s")
    emptied("fetched")
