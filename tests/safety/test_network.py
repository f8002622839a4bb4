import json
import socket
import subprocess
import sys
import textwrap

import pytest

from tests.conftest import cli
from tests.safety.support import build

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the ban")
OPEN_SOCKET = "import socket; socket.socket().close()"


def python(code):
    done = subprocess.run([sys.executable, "-c", textwrap.dedent(code)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_the_ban_covers_older_threads_and_children_and_spares_unix_sockets():
    assert python(f"""
        import asyncio, socket, subprocess, sys
        from concurrent.futures import ThreadPoolExecutor
        import localhyde
        from localhyde.confinement.network import is_denied

        older = ThreadPoolExecutor(1)
        print(older.submit(is_denied, socket.AF_INET).result(), localhyde.ban_network().enforced)
        print(older.submit(is_denied, socket.AF_INET).result())
        print(all(map(is_denied, [socket.AF_INET, socket.AF_INET6, socket.AF_PACKET])))
        print(is_denied(socket.AF_UNIX))
        print(subprocess.run([sys.executable, "-c", {OPEN_SOCKET!r}], capture_output=True).returncode)
        asyncio.run(asyncio.to_thread(int))
    """) == ["False", "True", "True", "True", "False", "1"]


def test_a_listener_on_this_machine_cannot_be_reached():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert python(f"""
            import socket, localhyde
            socket.create_connection({listener.getsockname()}).close()
            localhyde.ban_network()
            try:
                socket.create_connection({listener.getsockname()})
            except PermissionError:
                print("denied")
        """) == ["denied"]


def test_using_the_library_does_not_restrict_its_host(folder):
    from localhyde.confinement.network import ban_status

    build(folder)
    socket.socket().close()
    assert not ban_status().enforced
    assert "not enforced" in ban_status().description


@pytest.mark.parametrize("ban", ["localhyde.ban_network()", ""])
def test_launched_programs_have_a_network_and_no_passphrase(ban, monkeypatch):
    monkeypatch.setenv("LOCALHYDE_PASSPHRASE", "secret")
    editor = f"{OPEN_SOCKET}; import os; print(os.environ.get('LOCALHYDE_PASSPHRASE')); exit(7)"
    assert python(f"""
        import sys, localhyde
        from localhyde.confinement.launcher import launch
        {ban}
        print(launch([sys.executable, "-c", {editor!r}], wait=True), launch(["true"], wait=False))
        try:
            launch(["no such editor"], wait=True)
        except localhyde.LocalhydeError:
            print("refused")
    """) == ["None", "7", "0", "refused"]


def test_every_command_is_banned_but_the_two_that_download():
    from localhyde.cli.entry import cli as commands

    banned = [[name] for name in commands.commands if name != "bundle"] + [["models", "add"], ["a folder"]]
    lines = [[*words, "--help"] for words in (["bundle"], ["models", "fetch"], *banned)]
    assert python(f"""
        import contextlib, io, os, socket, sys
        from localhyde.cli import main
        from localhyde.confinement.network import is_denied
        for line in {lines}:
            if not os.fork():
                sys.argv[1:] = line
                with contextlib.suppress(SystemExit), contextlib.redirect_stdout(io.StringIO()):
                    main()
                print(is_denied(socket.AF_INET), flush=True)
                os._exit(0)
            os.wait()
    """) == ["False"] * 2 + ["True"] * len(banned)


def test_doctor_reports_the_ban():
    checks = json.loads(cli("doctor", "--json").stdout)["checks"]
    assert [check["verdict"] for check in checks if check["subject"] == "network"] == ["ok"]


def test_a_crash_report_holds_no_text_and_no_core_is_dumped():
    done = subprocess.run(
        [
            sys.executable,
            "-c",
            textwrap.dedent("""
                import os, resource, sys, threading
                from localhyde.cli.entry import cli, main

                def fail():
                    try:
                        {}[os.environ["TEXT"]]
                    except KeyError:
                        int(os.environ["TEXT"])

                @cli.command()
                def crash():
                    print(resource.getrlimit(resource.RLIMIT_CORE)[1], "LOCALHYDE_PASSPHRASE" in os.environ)
                    (thread := threading.Thread(target=fail)).start()
                    thread.join()
                    fail()

                main()
            """),
            "crash",
        ],
        env={"TEXT": "the merger is off", "LOCALHYDE_PASSPHRASE": "secret"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2
    assert done.stdout in ("0 False\n", "1 False\n")
    assert done.stderr.count("KeyError") == done.stderr.count("ValueError") == 2
    assert "merger" not in done.stderr
