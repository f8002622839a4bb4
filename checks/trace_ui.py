"""Traces a whole UI run with strace. No process may even ask for an IP socket. Needs the models.

python -m checks.trace_ui
"""

import os
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path
from shutil import copytree

from checks.ui_run import run_ui
from tests.conftest import SAMPLE

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        trace, folder = Path(scratch, "trace"), copytree(SAMPLE, f"{scratch}/sample")
        os.environ.update(LOCALHYDE_HOME=f"{scratch}/indexes", XDG_CONFIG_HOME=scratch, VISUAL="true")
        # Either would keep onnxruntime quiet, which localhyde must see to by itself.
        strace = ["strace", "-f", "-E", "CI", "-E", "ORT_DISABLE_TELEMETRY", "--seccomp-bpf", "-o", trace]
        calls = "trace=%network,io_uring_setup,execve,openat"
        run_ui([*strace, "-e", calls, sys.executable, "-m", "localhyde", folder])
        text = trace.read_text(errors="replace")
    assert "model.gguf" in text, "The writer did not run."
    families = Counter(re.findall(r"\bsocket(?:pair)?\((\w+)", text))
    print(f"{text.count('execve(')} programs started. Sockets asked for: {dict(families)}")
    assert not re.search("AF_INET|io_uring_setup", text), "A process asked for the network."
    print("No IP socket was asked for.")
