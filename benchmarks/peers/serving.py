"""A peer script takes a JSON request on standard input, and writes its reply to the file that it is given."""

import json
import os
import sys
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def serve(*jobs):
    request = json.load(sys.stdin)
    job = {each.__name__: each for each in jobs}[sys.argv[1]]
    Path(sys.argv[2]).write_text(json.dumps(job(**request)))
