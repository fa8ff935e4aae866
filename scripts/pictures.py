"""Retakes the README's pictures from the commands' real output: `python -m scripts.pictures`. Needs Chromium."""

import html
import shutil
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

IMAGES = Path(__file__).parents[1] / "docs" / "images"
# The bundled model makes hardly a mistake on its performer. Briefly trained ones show how the report marks them.
REPORT = "evaluate --cross-validate recording kinecue-demo --folds 3 --epochs 12 --report report.html"
TERMINAL = """<body style="background:#161b22"><pre style="display:inline-block; padding:18px 22px; color:#dde3ea;
font:13px/1.5 monospace"><b style="color:#7ee2a8">$ kinecue demo</b>\n{}</pre>"""


def main() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        demo, _ = (
            subprocess.check_output([sys.executable, "-m", "kinecue", *line.split()], cwd=folder, encoding="utf-8")
            for line in ("demo", REPORT)
        )
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1120, "height": 800}, device_scale_factor=1.5)
        page.set_content(TERMINAL.format(html.escape(demo.strip())))
        _save(page.locator("pre").screenshot(), "demo.png")
        page.goto(Path(folder, "report.html").as_uri())
        height = page.locator("h3").nth(3).evaluate("heading => heading.offsetTop")
        _save(page.screenshot(full_page=True, clip={"x": 0, "y": 0, "width": 1120, "height": height}), "report.png")


def _save(png: bytes, name: str) -> None:
    Image.open(BytesIO(png)).convert("RGB").quantize(256, Image.Quantize.MEDIANCUT).save(IMAGES / name, optimize=True)


if __name__ == "__main__":
    main()
