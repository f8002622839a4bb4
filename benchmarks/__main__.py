"""localhyde beside its peers, in one run, on the same models, texts and cores. `make bench` starts it."""

import argparse
import os
from pathlib import Path

from benchmarks import breadth, encoding, indexing, querying, scale, sharing, writing
from benchmarks.measuring import Peers

ON_REQUEST = "gpu", "installing"

if __name__ == "__main__":
    parts = {
        "encoding": lambda: encoding.encoding(peers),
        "indexing": lambda: indexing.indexing(peers, given.documents),
        "querying": lambda: querying.querying(peers),
        "auto": lambda: writing.auto(peers, given.questions),
        "writing": lambda: writing.writing(peers),
        "sharing": sharing.sharing,
        "scale": lambda: scale.scale(given.sizes),
        "commands": breadth.commands,
        "reading": breadth.reading,
        "gpu": lambda: encoding.gpu(peers),
        "installing": breadth.installing,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; by default all but the last two")
    parser.add_argument("--peers", type=Path, required=True, help="the Python of the peers' environment")
    parser.add_argument("--documents", type=int, help="index only this many of SciFact's")
    parser.add_argument("--questions", type=int, default=30, help="for `auto`, from each collection")
    parser.add_argument(
        "--sizes", type=int, nargs="+", default=[10_000, 100_000, 1_000_000], help="for `scale`"
    )
    given = parser.parse_args()
    if unknown := set(given.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()!r}")
    peers = Peers(given.peers)
    os.environ["LOCALHYDE_DEVICE"] = "cpu"
    for name in given.parts or [name for name in parts if name not in ON_REQUEST]:
        parts[name]()
