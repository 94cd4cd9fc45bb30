"""Screenshots and PDFs."""

import asyncio
import base64
from dataclasses import dataclass, replace
from typing import Any

from pydantic import TypeAdapter

from ...core.viewports import SIZES
from ...data.stand_ins import SAMPLE_MARK
from ...data.stored import read_schema
from ...errors import InvalidInputError, NotFoundError
from ...source.html import parse_html
from .actions import perform
from .pictures import labelled
from .process import headless
from .scene import Actions, Box, LiveScene, Passage, Scene
from .tab import Tab

MAX_SIDE = 16_000
"""Chromium cannot draw a larger picture in one piece."""
SHEET_RATIO = 297 / 210
"""That of A4."""
SLIDES = "body > section.slide, body > * > section.slide"
"""Those that lie deeper are a carousel's."""
_REPORT_WIDTH = 940
"""At this width, a report's text has about 11 points on A4."""
_REDRAW_MILLISECONDS = 3000
_NUMBERS = TypeAdapter(list[int])
_SHEET_MARGIN = 56
_SHEET_LABEL = (
    '<div style="width:100%;padding:0 24px;text-align:right;font:12px sans-serif;color:#777;'
    '-webkit-print-color-adjust:exact">{}</div>'
)
_SAMPLE_LABEL = f'<b style="padding:4px;background:#fff;color:#000">{SAMPLE_MARK}</b>'
_PAGE_NUMBER = '<span class="pageNumber"></span> / <span class="totalPages"></span>'
_NO_CJK_FONT = (
    "Chinese, Japanese or Korean text shows as boxes, because the machine that runs Jupyter has no font for it. "
    "Install one there, such as Debian's fonts-noto-cjk, and restart the kernel."
)
_PASSAGES = TypeAdapter(list[Passage])


@dataclass(frozen=True)
class Shot:
    """`notes` say in what way the picture is not the whole, finished page."""

    png: bytes
    size: tuple[int, int]
    passages: list[Passage]
    notes: list[str]


def shoot(
    scene: Scene | LiveScene, full_page: bool = False, selector: str | None = None, actions: Actions | None = None
) -> Shot:
    return headless().run(_shoot(scene, full_page, selector, actions))


def print_png(scene: Scene) -> Shot:
    """The whole page for a reader, who can neither use a table's buttons nor scroll it."""
    return headless().run(_shoot(scene, full_page=True, selector=None, actions=None, for_reader=True))


def print_pdf(scene: Scene) -> tuple[bytes, list[str]]:
    """The page as it looks on screen, with text that stays text, and notes like a shot's.

    A mockup is one sheet of its own size. A report or a long page of data is broken into numbered sheets, and each
    slide is a sheet.
    """
    page = parse_html(scene.site.read(scene.path) or b"")
    if page.select(SLIDES):
        return headless().run(_print_slides(replace(scene, size=SIZES["slide"])))
    is_report = bool(page.select("main.report"))
    if is_report and scene.size == SIZES["desktop"]:
        scene = replace(scene, size=(_REPORT_WIDTH, scene.size[1]))
    return headless().run(_print(scene, is_report))


def visit(scene: Scene) -> bool:
    """Open a page, so that it makes its queries. Says whether it came to rest."""
    return headless().run(_visit(scene))


async def _visit(scene: Scene) -> bool:
    async with headless().tab(scene.path, reuse=False) as tab:
        await tab.show(scene, whole=True)
        return tab.settled


async def _notes(tab: Tab) -> list[str]:
    notes = [] if tab.settled else ["The page was still loading or changing when it was captured."]
    return [*notes, _NO_CJK_FONT] if await tab.probe("lacksCjkFont") else notes


async def _shows_stand_ins(tab: Tab, scene: Scene | LiveScene) -> bool:
    """The mark is added outside the page, whose author therefore cannot hide it."""
    if not (tab.uses_data and isinstance(scene, Scene)):
        return False
    return bool(await asyncio.to_thread(scene.data.stand_ins) if scene.data else read_schema(scene.site.root))


async def _shoot(
    scene: Scene | LiveScene, full_page: bool, selector: str | None, actions: Actions | None, for_reader: bool = False
) -> Shot:
    # A tab that has held real rows, or whose pointer has moved, is not lent again.
    own = isinstance(scene, Scene) and not scene.sealed and not actions
    async with headless().tab(scene.path if isinstance(scene, Scene) else scene.url, reuse=own) as tab:
        await tab.show(scene, whole=full_page or bool(selector))
        notes = await perform(tab, actions) if actions else []
        if for_reader:
            await tab.probe("prepareTables")
        options: dict[str, Any] = {"format": "png", "optimizeForSpeed": True}
        size = scene.size
        if full_page or selector:
            box = await _element(tab, selector) if selector else Box(**await tab.probe("pageBox"))
            size = min(box.width, MAX_SIDE), min(box.height, MAX_SIDE)
            notes += [f"It is cut off at {MAX_SIDE:,} px."] if size != (box.width, box.height) else []
            clip = {"x": box.x, "y": box.y, "width": size[0], "height": size[1], "scale": 1}
            options |= {"clip": clip, "captureBeyondViewport": True}
        picture, texts, faults = await asyncio.gather(
            tab.devtools.send("Page.captureScreenshot", options), tab.probe("passages", selector), _notes(tab)
        )
        passages, png = _PASSAGES.validate_json(texts), base64.b64decode(picture["data"])
        if await _shows_stand_ins(tab, scene):
            png, size = await asyncio.to_thread(labelled, png, SAMPLE_MARK)
        return Shot(png, size, passages, notes + faults)


async def _element(tab: Tab, selector: str) -> Box:
    boxes = await tab.probe("boxes", selector)
    if boxes is None:
        raise InvalidInputError(f"{selector!r} is not a valid CSS selector.")
    if not boxes:
        raise NotFoundError(f"Nothing visible matches {selector!r} at this viewport. Try another selector.")
    if len(boxes) > 1:
        raise InvalidInputError(f"{selector!r} matches {len(boxes)} elements. Narrow it to one.")
    return Box(**boxes[0])


async def _print(scene: Scene, is_report: bool) -> tuple[bytes, list[str]]:
    async with headless().tab(scene.path, reuse=False) as tab:
        await tab.page.emulate_media(media="screen")
        await tab.show(scene, whole=True)
        await tab.probe("narrowOutputs")
        whole = (await tab.probe("pageBox"))["height"] + 1
        sheet = round(scene.size[0] * SHEET_RATIO) - 2 * _SHEET_MARGIN
        height = sheet if is_report else min(whole, sheet if tab.uses_data else MAX_SIDE)
        if several := whole > height or is_report:
            await tab.probe("preparePageBreaks", height)
        return await _sheets(tab, scene, height, numbered=several), await _notes(tab)


async def _print_slides(scene: Scene) -> tuple[bytes, list[str]]:
    async with headless().tab(scene.path, reuse=False) as tab:
        await tab.page.emulate_media(media="screen")
        await tab.show(scene, whole=True)
        await tab.probe("prepareSlides", SLIDES, *scene.size)
        await tab.probe("settle", _REDRAW_MILLISECONDS, True)
        await tab.probe("narrowOutputs")
        full = _NUMBERS.validate_python(await tab.probe("overfullSlides", SLIDES))
        cut = [f"Slide {number} holds more than fits, and is cut off." for number in full]
        return await _sheets(tab, scene, scene.size[1], numbered=False), await _notes(tab) + cut


async def _sheets(tab: Tab, scene: Scene, height: int, numbered: bool) -> bytes:
    sample = await _shows_stand_ins(tab, scene)
    await tab.probe("prepareTables")
    top, bottom = _SHEET_MARGIN * (sample or numbered), _SHEET_MARGIN * numbered
    return await tab.page.pdf(
        width=f"{scene.size[0]}px",
        height=f"{top + height + bottom}px",
        margin={"top": f"{top}px", "bottom": f"{bottom}px"},
        display_header_footer=sample or numbered,
        header_template=_SHEET_LABEL.format(_SAMPLE_LABEL * sample),
        footer_template=_SHEET_LABEL.format(_PAGE_NUMBER * numbered),
        print_background=True,
        tagged=True,
    )
