"""Retakes the studio's pictures, on the demo's takes: `python -m scripts.studio_pictures`. Needs Chromium."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import KINECUE
from benchmarks.studio import studio
from scripts.pictures import _save


def main() -> None:
    with TemporaryDirectory() as parent:
        folder = Path(parent, "kinecue-demo")
        subprocess.run([KINECUE, "demo", folder], check=True, stdout=subprocess.DEVNULL)
        labels = folder / "synthetic1.labels.csv"
        labels.write_text("".join(labels.read_text().splitlines(keepends=True)[:7]))  # The rest will be suggested.
        with studio(folder, scale=1.25) as (page, _):
            page.click("nav [href='#live']")
            page.get_by_label("OSC, to port").click()
            page.wait_for_selector("#events tr:nth-child(7)", timeout=120_000)
            page.wait_for_selector("#live-now:text('wave')", timeout=120_000)
            page.wait_for_timeout(300)
            _save(page.screenshot(), "studio.png")
            page.evaluate("location.hash = '#label?take=synthetic1.csv'")
            page.click("#suggest")
            page.wait_for_selector("#accept-all")
            page.keyboard.press("ArrowDown")
            page.wait_for_timeout(500)
            page.keyboard.press("Space")
            page.mouse.move(0, 0)
            _save(page.screenshot(), "studio-label.png")


if __name__ == "__main__":
    main()
