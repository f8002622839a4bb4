"""Writes screenshot.svg from the real app, with the installed models, on the sample folder."""

import asyncio
import os
import re
import shutil
import tempfile
from pathlib import Path

from localhyde.confinement.network import ban_network
from localhyde.paths import models_home
from tests.tui.driving import searching

DOCS = Path(__file__).parent
QUESTION = "Can I get my money back if I quit after two weeks?"


async def picture(folder: Path) -> str:
    async with searching(folder, (132, 38)) as user:
        await user.search(QUESTION)
        for _ in range(2):  # The second runs the writer if the first skipped it.
            await user.press("enter")
            await user.settle()
        if not user.panes.hypotheses.texts:
            raise SystemExit(f"No hypotheses to show. {user.panes.hypotheses.remark}")
        return str(user.app.export_screenshot())


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch).resolve()
        os.environ.pop("NO_COLOR", None)
        os.environ |= {"LOCALHYDE_MODELS": str(models_home()), "LOCALHYDE_HOME": str(home / "indexes")}
        os.environ["HOME"] = str(home)  # So that the folder shows as ~/sample.
        ban_network(launcher=False)
        svg = asyncio.run(picture(Path(shutil.copytree(DOCS / "sample", home / "sample"))))
    # Rich links a web font, which a page about a tool without a network should not fetch.
    svg = re.sub(r"@font-face \{.*?\}\s*", "", svg, flags=re.DOTALL)
    svg = svg.replace("Fira Code, monospace", "Fira Code, Menlo, DejaVu Sans Mono, monospace")
    svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1)
    (DOCS / "screenshot.svg").write_text(svg, "utf-8")


if __name__ == "__main__":
    main()
