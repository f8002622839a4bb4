import json

import localhyde
from localhyde.paths import indexes_home
from localhyde.store import integrity
from localhyde.store.locating import index_file
from tests.conftest import ENCODER, cli, write_files
from tests.safety.support import FILES, build, store_of


def failures():
    done = cli("doctor", "--json")
    failed = {c["subject"]: c["text"] for c in json.loads(done.stdout)["checks"] if c["verdict"] == "failed"}
    assert done.returncode == (2 if failed else 0)
    return failed


def test_doctor_finds_each_fault_and_says_how_to_mend_it(folder, own_models):
    build(folder)
    assert failures() == {}

    # Damage that leaves every page well-formed, and a model whose files are sound but whose output is not.
    index_file(folder).write_bytes(index_file(folder).read_bytes().replace(b"two months", b"six months"))
    index_file(folder).chmod(0o644)
    manifest = json.loads((own_models / ENCODER / "manifest.json").read_text())
    (own_models / ENCODER / "manifest.json").write_text(
        json.dumps(manifest | {"probe": manifest["probe"][::-1]})
    )
    failed = failures()
    assert "--rebuild" in failed["index"]
    assert f"chmod -R go= {indexes_home()}" in failed["permissions"]
    assert "wrong results" in failed["model"]


def test_an_index_that_changed_since_its_last_search_is_not_taken_for_damaged(folder):
    build(folder)
    with localhyde.open(folder) as index:
        index.search("tenant", "keyword")
        write_files(folder, dict.fromkeys(FILES, "Other words."))
        index.update()
        integrity.check(store_of(index))


def test_doctor_checks_the_checksums(own_models):
    (own_models / ENCODER / "tokenizer.json").write_text("{}")
    assert f"models fetch {ENCODER}" in failures()["model"]
