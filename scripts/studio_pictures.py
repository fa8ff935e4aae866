"""Retakes the studio's pictures, on the demo's takes: `python -m scripts.studio_pictures`. Needs Chromium."""

import socket
import subprocess
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Page

from benchmarks.measure import KINECUE
from benchmarks.studio import studio
from scripts.pictures import IMAGES


def main() -> None:
    with TemporaryDirectory() as parent, socket.socket(type=socket.SOCK_DGRAM) as app:
        app.bind(("127.0.0.1", 9001))  # The events go here, and so to no other program.
        folder = Path(parent, "kinecue-demo")
        subprocess.run([KINECUE, "demo", folder], check=True, stdout=subprocess.DEVNULL)
        labels = folder / "synthetic1.labels.csv"
        labels.write_text("".join(labels.read_text().splitlines(keepends=True)[:5]))  # The rest will be suggested.
        with studio(folder) as (page, _):
            page.click("nav [href='#live']")
            page.get_by_label("OSC, to port").click()
            page.wait_for_selector("#events tr:nth-child(7)", timeout=120_000)
            page.wait_for_selector("#live-now .now:has-text('wave')", timeout=120_000)
            page.wait_for_timeout(300)
            _save(page, "studio.png")
            page.evaluate("location.hash = '#label?take=synthetic1.csv'")
            page.click("#suggest")
            page.wait_for_selector("#accept-all")
            page.keyboard.press("ArrowDown")
            page.wait_for_timeout(500)
            page.keyboard.press("Space")
            page.mouse.move(0, 0)
            _save(page, "studio-label.png")


def _save(page: Page, name: str) -> None:
    """In full colour: a palette would lose the gestures' colours to the encoded image's."""
    Image.open(BytesIO(page.screenshot())).convert("RGB").save(IMAGES / name, optimize=True)


if __name__ == "__main__":
    main()
