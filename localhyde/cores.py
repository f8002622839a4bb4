"""How many threads to run."""

import os


def usable_cores() -> int:
    """The cores that this process may run on, which taskset and containers can narrow."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
