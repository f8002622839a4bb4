"""`localhyde doctor`."""

import click

from localhyde.cli.steering import device_option
from localhyde.cli.terminal import print_json
from localhyde.inert import inert_line


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@device_option()
def doctor(as_json: bool) -> int:
    """Check the network ban, the CPU, the models, permissions and every index."""
    from localhyde.api.doctor import examine

    findings = []
    for finding in examine():
        findings.append(finding)
        if not as_json:
            click.echo(inert_line(f"{finding.verdict:<7} {finding.subject:<12} {finding.text}"))
    if as_json:
        print_json({"checks": [finding._asdict() for finding in findings]})
    return 2 if any(finding.verdict == "failed" for finding in findings) else 0
