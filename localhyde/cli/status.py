"""`localhyde status`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from localhyde.cli.terminal import counted, print_json, tell
from localhyde.cli.unlocking import unlocked
from localhyde.errors import InputError
from localhyde.inert import inert_line

if TYPE_CHECKING:
    from localhyde.api.listing import Unopened
    from localhyde.api.status import Status


@click.command()
@click.argument("path", default=".", type=click.Path(path_type=Path, readable=False))
@click.option("--all", "every", is_flag=True, help="List every index.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def status(path: Path, every: bool, as_json: bool) -> None:
    """Show what is indexed, what is not, and why. For a path inside a folder, explain that path."""
    from localhyde.api import opening

    if every:
        _list_all(as_json)
        return
    path = path.expanduser().absolute()
    own = [path] if not path.is_symlink() or opening.indexed_root(path) == path.resolve() else []
    covered = next(
        (place for place in (*own, *path.parents) if not place.is_file() and opening.indexed_root(place)),
        None,
    )
    if covered is None:
        raise InputError(
            f"{path} has no index. Run `localhyde index` on its folder."
            if path.exists()
            else f"{path} does not exist. Name a folder, or see `localhyde status --all`."
        )
    root = opening.indexed_root(covered) or covered
    with unlocked(lambda passphrase: opening.open_existing(root, passphrase)) as index:
        found = index.status()
        why = index.why(path) if path.resolve() != index.root else None
    if as_json:
        print_json(found.as_json() | ({"path": str(path), "why": why} if why else {}))
        return
    if why:
        click.echo(inert_line(f"{path}: {why}"))
    if covered == path:
        _print(found)


def _list_all(as_json: bool) -> None:
    from localhyde.api.listing import Unopened, every_index

    entries = every_index()
    if as_json:
        print_json({"indexes": [entry.as_json() for entry in entries]})
        return
    if not entries:
        tell("There is no index yet. `localhyde index FOLDER` makes one.")
    for entry in entries:
        if isinstance(entry, Unopened):
            _print_rows(_whereabouts(entry) | {"Index": entry.index, "Not opened": entry.problem})
        else:
            _print(entry)
        click.echo()


def _whereabouts(entry: "Status | Unopened") -> dict[str, object]:
    from localhyde.indexing.volumes import absence

    rows: dict[str, object] = {"Folder": entry.folder or "unknown"}
    if entry.folder and entry.presence and entry.presence != "present":
        rows[entry.presence.capitalize()] = absence(entry.folder, entry.presence)
    return rows | {"Encrypted": "yes" if entry.encrypted else "no"} if entry.folder else rows


def _print_rows(rows: dict[str, object]) -> None:
    for label, value in rows.items():
        click.echo(inert_line(f"{label:<11} {value}"))


def _print(status: "Status") -> None:
    coverage = status.coverage
    rows = _whereabouts(status) | {
        "Index": f"{status.index}{'' if coverage.complete else ' (incomplete; run `localhyde index`)'}",
        "Encoder": status.encoder or "none, so keywords only; run `localhyde models fetch`",
        "Documents": f"{status.documents:,}, in {status.files:,} files",
        "Passages": f"{coverage.passages:,}, of which {coverage.waiting:,} await vectors",
        "Ignored": f"{coverage.ignored:,}"
        + f"; {counted(status.forgotten, 'path')} forgotten" * bool(status.forgotten),
        "Unsearched": f"{len(coverage.unsearched):,}",
    }
    _print_rows(rows)
    for entry in coverage.unsearched:
        click.echo(inert_line(f"  {Path(entry.path).relative_to(status.folder)}: {entry.reason}"))
    if status.language_notice:
        click.echo(status.language_notice)
