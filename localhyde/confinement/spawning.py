"""Starts programs for `launcher`. As a script it serves requests, so it imports only the standard library."""

import json
import signal
import subprocess
import sys
import threading


def spawn(argv: list[str], wait: bool, folder: str, environment: dict[str, str]) -> int | str:
    """The exit status, or why the program did not start."""
    stream = None if wait else subprocess.DEVNULL
    try:
        process = subprocess.Popen(
            argv,
            cwd=folder,
            env=environment,
            stdin=stream,
            stdout=stream,
            stderr=stream,
            start_new_session=not wait,
        )
    except OSError as error:
        return str(error.strerror)
    if wait:
        return process.wait()
    threading.Thread(target=process.wait, daemon=True).start()
    return 0


def _serve(requests: int, answers: int) -> None:
    # Keys pressed in an editor signal this process too. Unlike SIG_IGN, a handler is not inherited.
    for number in (signal.SIGINT, signal.SIGQUIT):
        signal.signal(number, lambda *_: None)
    with open(requests) as lines, open(answers, "w") as out:
        for line in lines:
            ticket, *request = json.loads(line)
            print(json.dumps([ticket, spawn(*request)]), file=out, flush=True)


if __name__ == "__main__":
    _serve(*map(int, sys.argv[1:]))
