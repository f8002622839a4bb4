"""`localhyde bundle`."""

from pathlib import Path

import click

from localhyde.cli.terminal import tell


@click.command()
@click.argument("destination", default=".", type=click.Path(path_type=Path))
@click.option(
    "--model", "names", multiple=True, metavar="NAME", help="Add an installed model to the ones in use."
)
@click.option("--old-cpu", is_flag=True, help="Compile for x86 CPUs without AVX2. The writer is then slower.")
def bundle(destination: Path, names: tuple[str, ...], old_cpu: bool) -> None:
    """Write one archive that installs localhyde and its models on a machine without a network.

    DESTINATION is a folder, or the name of the archive.
    """
    from localhyde.provision.bundle import write_bundle

    archive, top = write_bundle(destination, names, old_cpu, tell)
    click.echo(archive)
    tell(f"On the other machine: tar -xf {archive.name} && python3 {top}/install.py")
