"""Writing the archive that installs localhyde on a machine with no network, compiler or package index."""

import email
import json
import re
import shutil
import tarfile
import zipfile
from collections.abc import Callable, Sequence
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from localhyde.errors import InputError, ModelMissingError
from localhyde.inference.cards import ROLES
from localhyde.inference.installed import MANIFEST, Model, chosen, installed, sha256
from localhyde.provision import bundle_installer, bundle_wheels

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|thirdparty", re.IGNORECASE)
Component = dict[str, str]


def write_bundle(
    destination: Path, names: Sequence[str], old_cpu: bool, tell: Callable[[str], None]
) -> tuple[Path, str]:
    """Return the archive, and the folder that it unpacks to."""
    in_use = [model for role in ROLES if (model := chosen(role))]
    models = list({model.name: model for model in [*in_use, *map(installed, names)]}.values())
    if not models:
        raise ModelMissingError("There are no models to bundle. Run `localhyde models fetch` first.")
    version, fit = metadata.version("localhyde"), bundle_installer.this_machine()
    top = f"localhyde-{version}-{fit['python']}-{fit['platform']}".replace(" ", "").lower()
    destination = destination.expanduser()
    archive = destination / f"{top}.tar" if destination.is_dir() else destination
    if not archive.parent.is_dir():
        raise InputError(f"{archive.parent} is not a folder. Name one that exists.")
    for model in models:
        model.verify()
        if not model.card.commercial:
            tell(f"{model.name} is licensed under {model.card.licence}: no commercial use.")
    features = bundle_wheels.baseline(old_cpu)
    with TemporaryDirectory(prefix=".localhyde-", dir=archive.parent) as scratch:
        stage, draft = Path(scratch, top), Path(scratch, "draft")
        bundle_wheels.gather(stage / "wheels", features, tell)
        tell("Writing the archive...")
        components = [_wheel(wheel, stage / "licences") for wheel in sorted(stage.glob("wheels/*"))]
        components += [_model(model, stage / "licences") for model in models]
        description = {
            "version": version,
            **fit,
            "cpu": features,
            "chosen": [model.name for model in in_use],
            "components": components,
        }
        (stage / bundle_installer.DESCRIPTION).write_text(json.dumps(description, indent=1), "utf-8")
        shutil.copyfile(bundle_installer.__file__, stage / "install.py")
        files = {path.relative_to(stage).as_posix(): path for path in stage.rglob("*") if path.is_file()}
        files |= {
            f"models/{m.name}/{name}": m.folder / name for m in models for name in (MANIFEST, *m.checksums)
        }
        sums = stage / bundle_installer.CHECKSUMS
        sums.write_text("".join(f"{sha256(files[name])}  {name}\n" for name in sorted(files)), "utf-8")
        # Wheels and weights do not compress.
        with tarfile.open(draft, "w", dereference=True) as tar:
            for name, path in sorted({**files, sums.name: sums}.items()):
                tar.add(path, f"{top}/{name}", filter=_anonymous)
        draft.replace(archive)
    return archive, top


def _anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid, member.gid, member.uname, member.gname, member.mode = 0, 0, "", "", 0o644
    return member


def _wheel(path: Path, licences: Path) -> Component:
    with zipfile.ZipFile(path) as wheel:
        entry = next(name for name in wheel.namelist() if re.fullmatch(r"[^/]+\.dist-info/METADATA", name))
        facts = email.message_from_string(wheel.read(entry).decode(errors="replace"))
        for name in wheel.namelist():
            is_licence = _LICENCE_FILE.match(name.rpartition("/")[2]) or ".dist-info/licenses/" in name
            if is_licence and not name.endswith(("/", ".py")):
                wheel.extract(name, licences / facts["Name"])
    classified = [c.rpartition(":: ")[2] for c in facts.get_all("Classifier", []) if c.startswith("License")]
    stated = (
        facts["License-Expression"] or ", ".join(classified) or facts["License"] or "see its licence file"
    )
    return {
        "name": facts["Name"],
        "version": facts["Version"],
        "licence": stated.strip().partition("\n")[0],
        "file": f"wheels/{path.name}",
        "sha256": sha256(path),
    }


def _model(model: Model, licences: Path) -> Component:
    card = model.card
    notice = (
        f"{card.name}, from {card.repository or 'a local copy'}, converted to {model.form} by localhyde.\n"
        f"Licence: {card.licence}.{'' if card.commercial else ' It forbids commercial use.'}\n"
    )
    if card.repository:
        notice += f"Its terms: https://spdx.org/licenses/{card.licence.replace(' ', '-')}.html\n"
    (licences / f"{card.name}.txt").write_text(notice, "utf-8")
    return {
        "name": card.name,
        "version": card.revision,
        "licence": card.licence,
        "file": f"models/{card.name}/{MANIFEST}",
        "sha256": sha256(model.folder / MANIFEST),
    }
