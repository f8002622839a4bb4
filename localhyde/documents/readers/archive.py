"""ZIP and tar archives, and single compressed files."""

import bz2
import gzip
import lzma
import tarfile
from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import IO, cast
from zipfile import ZipFile, ZipInfo

from localhyde.documents.parts import LOCKED, Member, Source, UnreadableError

_ENCRYPTED_FLAG = 1


def read_zip(source: Source) -> Iterator[Member]:
    with ZipFile(source.stream) as archive:
        for entry in archive.infolist():
            if not entry.is_dir() and not _is_finder_metadata(entry.filename):
                yield Member(entry.filename, entry.filename, partial(_open_entry, archive, entry))


def read_tar(source: Source) -> Iterator[Member]:
    with tarfile.open(fileobj=source.stream) as archive:
        for entry in archive:
            if entry.isfile() and not _is_finder_metadata(entry.name):
                yield Member(entry.name, entry.name, partial(cast, IO[bytes], archive.extractfile(entry)))


def read_compressed(source: Source) -> Iterator[Member]:
    name = PurePosixPath(source.name)
    if name.stem.lower().endswith(".tar"):
        yield from read_tar(source)
    else:
        module = {".gz": gzip, ".bz2": bz2, ".xz": lzma}[name.suffix.lower()]
        yield Member(name.stem, name.stem, partial(module.open, source.stream))


def _open_entry(archive: ZipFile, entry: ZipInfo) -> IO[bytes]:
    if entry.flag_bits & _ENCRYPTED_FLAG:
        raise UnreadableError(LOCKED)
    return archive.open(entry)


def _is_finder_metadata(path: str) -> bool:
    return PurePosixPath(path).name.startswith(("._", ".DS_Store"))
