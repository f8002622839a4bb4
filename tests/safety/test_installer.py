"""The installer's refusals and its handling of models. checks/bundle.py installs a whole bundle."""

import hashlib
import json
import shutil
import subprocess
import sys

import pytest

from localhyde.inference.installed import chosen
from localhyde.provision import bundle_installer
from localhyde.provision.bundle_models import adopt
from tests.conftest import ENCODER, write_files


def refusal(folder, description, afterwards=None):
    files = {
        "bundle.json": json.dumps(bundle_installer.this_machine() | {"cpu": []} | description),
        "wheels/part.whl": "contents",
    }
    sums = "".join(f"{hashlib.sha256(text.encode()).hexdigest()}  {name}\n" for name, text in files.items())
    write_files(folder, files | {"SHA256SUMS": sums} | (afterwards or {}))
    shutil.copy(bundle_installer.__file__, folder / "install.py")
    command = [sys.executable, "-I", "-S", folder / "install.py", "--prefix", folder / "prefix"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert not (folder / "prefix").exists()
    return done.stderr


@pytest.mark.parametrize(
    ("description", "message"),
    [
        ({"python": "CPython 3.2"}, "is for CPython 3.2"),
        ({"platform": "linux-vax"}, "is for linux-vax"),
        ({"libc": "glibc 99.0"}, "needs glibc 99.0"),
        ({"cpu": ["avx1024"]}, "lacks avx1024"),
    ],
)
def test_a_bundle_for_another_machine_is_refused(description, message, folder):
    assert message in refusal(folder, description)


@pytest.mark.parametrize("name", ["wheels/part.whl", "wheels/added.whl"])
def test_a_changed_or_added_file_is_refused(name, folder):
    assert name in refusal(folder, {}, {name: "something else"})


def test_a_sound_model_stays_and_a_damaged_one_is_replaced(folder, prepared_models, isolated):
    write_files(folder, {"bundle.json": json.dumps({"chosen": [ENCODER]})})
    (folder / "models").mkdir()
    (folder / "models" / ENCODER).symlink_to(prepared_models / ENCODER)
    adopt(folder)
    mark = isolated / "models" / ENCODER / "mark"
    mark.touch()
    adopt(folder)
    assert mark.exists()
    mark.with_name("tokenizer.json").write_text("{}")
    adopt(folder)
    chosen("encoder").verify()
