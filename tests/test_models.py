"""Fetching, adding and verifying models. Downloads come from a hub that the test serves on loopback."""

import http.server
import os
import subprocess
import sys
import threading

import pytest

from localhyde.inference.cards import ROLES, card_named, default_card, shipped_cards
from localhyde.inference.installed import chosen, installed_names, sha256
from tests.checkpoints import checkpoint
from tests.conftest import ENCODER, RERANKER, WRITER, cli


@pytest.fixture
def hub(tmp_path):
    """Serves `files`, by repository and name, and refuses all else as the hub does."""
    files, asked = {}, []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            repository, _, rest = self.path[1:].partition("/resolve/")
            revision, _, name = rest.partition("/")
            path = files.get((repository, name))
            self.send_response(200 if path else 403)
            self.send_header("Content-Length", str(path.stat().st_size if path else 0))
            if path:
                self.send_header("ETag", sha256(path))
                self.send_header("X-Repo-Commit", revision)
            self.end_headers()
            return path

        def do_GET(self):
            if path := self.do_HEAD():
                self.wfile.write(path.read_bytes())

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.asked = files, asked
        server.env = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "NO_PROXY": "127.0.0.1",
            "HF_HOME": str(tmp_path / "hub"),
        }
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def offer(hub, name):
    card = card_named(name)
    folder = checkpoint(card.repository, card.files, card.revision)
    hub.files.update({(card.repository, file): folder / file for file in card.files})
    return folder


@pytest.fixture
def all_but_an_encoder(prepared_models, isolated):
    (isolated / "models").mkdir()
    for name in (RERANKER, WRITER):
        (isolated / "models" / name).symlink_to(prepared_models / name)


def test_cards_are_whole():
    assert [default_card(role).name for role in ROLES] == ["contriever", RERANKER, "SmolLM2-1.7B-Instruct"]
    for name, card in shipped_cards().items():
        assert card.repository.endswith(f"/{name}")
        assert card.commercial == ("NC" not in card.licence)
        assert all(card.files.values()) or "contriever" in name


def test_a_refused_default_is_named_and_the_mit_encoder_prepared(hub, all_but_an_encoder):
    offer(hub, "e5-small-v2")
    done = cli("models", "fetch", env=hub.env)

    assert done.returncode == 0, done.stderr
    notice, refusal = (
        done.stderr.index("forbids commercial use"),
        done.stderr.index("could not be downloaded"),
    )
    assert notice < refusal < done.stderr.index("Preparing e5-small-v2 instead of contriever")
    assert chosen("encoder").name == "e5-small-v2"

    hub.asked.clear()
    assert cli("models", "fetch", env=hub.env).returncode == 0
    assert hub.asked == []


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_in_a_terminal_the_mit_encoder_is_offered_before_any_download(hub, all_but_an_encoder):
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"y\n")
    command = [sys.executable, "-m", "localhyde", "models", "fetch"]
    subprocess.run(command, stdin=terminal, stdout=terminal, stderr=terminal, env=os.environ | hub.env)

    assert b"Use e5-small-v2 (MIT) instead?" in os.read(keyboard, 4096)
    assert hub.asked
    assert not any("contriever" in path for path in hub.asked)


def test_a_wrong_checksum_installs_nothing_and_a_second_run_mends_it(hub):
    folder = offer(hub, ENCODER)
    hub.files[card_named(ENCODER).repository, "tokenizer.json"] = folder / "config.json"
    done = cli("models", "fetch", ENCODER, env=hub.env)
    assert (done.returncode, installed_names()) == (2, [])
    assert "wrong checksum" in done.stderr

    offer(hub, ENCODER)
    assert cli("models", "fetch", ENCODER, env=hub.env).returncode == 0
    assert installed_names() == [ENCODER]


@pytest.mark.parametrize("file", ["model.onnx", "tokenizer.json", "manifest.json"])
def test_a_damaged_file_is_a_one_line_error(own_models, sample, file):
    path = own_models / ENCODER / file
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 8] = bytes(8)
    path.write_bytes(data)

    for done in (cli("search", "refund", sample), cli("models", "verify")):
        assert done.returncode == 2
        assert done.stderr.count("\n") == 1
        assert f"{file} is damaged. Run `localhyde models fetch {ENCODER}`" in done.stderr


def test_local_models_are_added_without_a_network(prepared_models, sample):
    card = card_named(ENCODER)
    assert (
        cli("models", "add", checkpoint(card.repository, revision=card.revision), "--name", "mine").returncode
        == 0
    )
    assert cli("models", "add", prepared_models / WRITER / "model.gguf", "--name", "chat").returncode == 0

    starred = [line.split()[1] for line in cli("models", "list").stdout.splitlines() if line.startswith("*")]
    assert starred == ["mine", "chat"]
    done = cli("search", "refund of tuition", sample, "--mode", "hyde", "--length", "4", "--explain")
    assert "Hypothesis 4" in done.stdout


@pytest.mark.parametrize("name", ["absent", "empty", "noise.gguf"])
def test_what_is_no_model_is_refused(tmp_path, name):
    (tmp_path / "empty").mkdir()
    (tmp_path / "noise.gguf").write_bytes(b"GGUF" + bytes(99))
    done = cli("models", "add", tmp_path / name)

    assert (done.returncode, installed_names()) == (2, [])
    assert done.stderr.splitlines()[-1].startswith("localhyde: ")


def test_telemetry_is_off_before_onnxruntime_loads_and_pytorch_never_does():
    script = """if True:
        import os, sys
        seen = []
        sys.addaudithook(lambda event, args: event == "import" and args[0] == "onnxruntime"
                         and seen.append(os.environ["ORT_DISABLE_TELEMETRY"]))
        import localhyde.provision.fetch
        print(seen[0], "torch" in sys.modules)"""
    output = subprocess.check_output(
        [sys.executable, "-c", script], env=os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    )
    assert output.split() == [b"1", b"False"]
