"""How many threads to run."""

import math
import os
from contextlib import suppress
from functools import cache
from pathlib import Path


def usable_cores() -> int:
    """The cores that this process may run on, which taskset and a container's quota can narrow."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(min(cores, quota()))


@cache
def quota(system: Path = Path("/")) -> float:
    """The tightest limit of this process's control group and those above it, in whole cores."""
    limits, groups = [math.inf], system / "sys/fs/cgroup"
    with suppress(OSError):
        for line in (system / "proc/self/cgroup").read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if controllers and "cpu" not in controllers.split(","):
                continue
            own = Path(name.lstrip("/"))
            files = (
                ["cpu/{}/cpu.cfs_quota_us", "cpu/{}/cpu.cfs_period_us"] if controllers else ["./{}/cpu.max"]
            )
            for group in (own, *own.parents):
                with suppress(OSError, ValueError):  # No file, or "max".
                    words = " ".join((groups / file.format(group)).read_text() for file in files)
                    allowed, period = map(int, words.split())
                    limits += [math.ceil(allowed / period)] * (allowed > 0)
    return min(limits)
