"""Screenshots and PDFs."""

import base64
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter

from ...errors import InvalidInputError, NotFoundError
from .process import headless
from .scene import Box, LiveScene, Passage, Scene
from .tab import Tab

MAX_SIDE = 16_000
"""Chromium cannot draw a larger picture in one piece."""
_PASSAGES = TypeAdapter(list[Passage])


@dataclass(frozen=True)
class Shot:
    """`notes` say in what way the picture is not the whole, finished page."""

    png: bytes
    size: tuple[int, int]
    passages: list[Passage]
    notes: list[str]


def shoot(scene: Scene | LiveScene, full_page: bool = False, selector: str | None = None) -> Shot:
    return headless().run(_shoot(scene, full_page, selector))


def print_pdf(scene: Scene) -> bytes:
    """The page as it looks on screen, on one sheet of its own size, with text that stays text."""
    return headless().run(_print(scene))


async def _shoot(scene: Scene | LiveScene, full_page: bool, selector: str | None) -> Shot:
    own = isinstance(scene, Scene)
    async with headless().tab(scene.path if isinstance(scene, Scene) else scene.url, reuse=own) as tab:
        await tab.show(scene, whole=full_page or bool(selector))
        notes = [] if tab.settled else ["The page was still loading or changing when it was captured."]
        options: dict[str, Any] = {"format": "png", "optimizeForSpeed": True}
        size = scene.size
        if full_page or selector:
            box = await _element(tab, selector) if selector else Box(**await tab.probe("pageBox"))
            size = min(box.width, MAX_SIDE), min(box.height, MAX_SIDE)
            notes += [f"It is cut off at {MAX_SIDE:,} px."] if size != (box.width, box.height) else []
            clip = {"x": box.x, "y": box.y, "width": size[0], "height": size[1], "scale": 1}
            options |= {"clip": clip, "captureBeyondViewport": True}
        passages = _PASSAGES.validate_json(await tab.probe("passages", selector))
        picture = await tab.devtools.send("Page.captureScreenshot", options)
        return Shot(base64.b64decode(picture["data"]), size, passages, notes)


async def _element(tab: Tab, selector: str) -> Box:
    boxes = await tab.probe("boxes", selector)
    if boxes is None:
        raise InvalidInputError(f"{selector!r} is not a valid CSS selector.")
    if not boxes:
        raise NotFoundError(f"Nothing visible matches {selector!r} at this viewport. Try another selector.")
    if len(boxes) > 1:
        raise InvalidInputError(f"{selector!r} matches {len(boxes)} elements. Narrow it to one.")
    return Box(**boxes[0])


async def _print(scene: Scene) -> bytes:
    async with headless().tab(scene.path, reuse=False) as tab:
        await tab.page.emulate_media(media="screen")
        await tab.show(scene, whole=True)
        height = min((await tab.probe("pageBox"))["height"] + 1, MAX_SIDE)
        return await tab.page.pdf(width=f"{scene.size[0]}px", height=f"{height}px", print_background=True, tagged=True)
