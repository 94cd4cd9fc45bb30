"""The dashboard example in every style, as sheets in .screenshots/ to look over. `flipped` shows the derived modes."""

import io
import sys

from PIL import Image, ImageDraw

from benchmarks.report import scratch
from design_studio_nb import Workspace
from tests.support.browser import SCREENSHOTS, chromium

COLUMNS, ROWS, WIDTH, HEIGHT, CAPTION = 6, 10, 330, 180, 15
WINDOW = {"width": 1320, "height": 720}


def main(flipped):
    SCREENSHOTS.mkdir(exist_ok=True)
    with scratch() as folder, chromium() as browser:
        ws, page = (
            Workspace(folder),
            browser.new_page(viewport=WINDOW, device_scale_factor=0.5, reduced_motion="reduce"),
        )
        page.goto((ws.add_example("dashboard").path / "html/index.html").as_uri())
        styles = list(ws.styles)
        for start in range(0, len(styles), COLUMNS * ROWS):
            sheet = Image.new("RGB", (COLUMNS * (WIDTH + 3), ROWS * (HEIGHT + CAPTION)), "#777")
            for index, style in enumerate(styles[start : start + COLUMNS * ROWS]):
                tokens = style.tokens("dark" if (style.mode == "dark") != flipped else "light")
                page.evaluate(
                    "all => all.forEach(t => document.documentElement.style.setProperty(...t))",
                    [list(t) for t in tokens.items()],
                )
                left, top = index % COLUMNS * (WIDTH + 3), index // COLUMNS * (HEIGHT + CAPTION)
                shot = Image.open(io.BytesIO(page.screenshot(type="jpeg")))
                sheet.paste(shot.resize((WIDTH, HEIGHT)), (left, top + CAPTION))
                ImageDraw.Draw(sheet).text((left + 2, top + 2), style.name, "white")
            sheet.save(SCREENSHOTS / f"atlas-{'flipped-' * flipped}{start // (COLUMNS * ROWS) + 1}.png")


if __name__ == "__main__":
    main("flipped" in sys.argv)
