"""Guidance by topic, for the design agent and MCP clients alike, and the topics that a request evidently needs."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from ...core.design import BaseDesign
from ...core.operations.declaration import MODELS, operation
from ...data.briefing import page_api
from ...data.data import Data

Topic = Literal["design", "data", "more-data", "charts", "dashboard", "report", "slides", "app", "python"]

_KINDS: dict[Topic, str] = {
    "slides": r"\b(slides?|slideshow|deck|presentation)\b|幻灯|演示|ppt",
    "report": r"\b(report|write-?up|memo|article)\b|报告|文章",
    "dashboard": r"\b(dashboard|kpis?)\b|仪表|看板",
    "app": r"\b(app|phone|mobile|ios|android)\b|应用|手机",
}
_BEYOND_PARTS = r"\b(drill\w*|detail page|callback|script|cards?|list)\b|详情|回调|列表"
_MORE_DATA_MARKUP = re.compile(rb"data-nb-(rows|link|action|spec|when)\b")
_MORE_DATA_HEADING = "## More of the page API"
_SEARCHED_PAGES = 20


class Guidance:
    @operation("guide", "view", via=MODELS)
    def guide(self, topics: list[Topic]) -> str:
        """Read guidance that you lack. more-data: your own rows, controls, links and scripts on bound data."""
        return guides(topics)


def guides(topics: Iterable[Topic]) -> str:
    return "\n\n".join(_text(topic).strip() for topic in dict.fromkeys(topics))


def evident_topics(design: BaseDesign, request: str) -> list[Topic]:
    """What the request, the design's first request, its pages and its bound data call for."""
    words = f"{request}\n{design.request or ''}".lower()
    markup = b"".join(design.folder.read(page.path) or b"" for page in design.pages.all()[:_SEARCHED_PAGES])
    kinds = [kind for kind, pattern in _KINDS.items() if re.search(pattern, words, re.ASCII)]
    if b'class="slide"' in markup:
        kinds.append("slides")
    if not (schema := design.part(Data).schema):
        return kinds
    topics: list[Topic] = ["data"]
    if re.search(_BEYOND_PARTS, words, re.ASCII) or "app" in kinds or _MORE_DATA_MARKUP.search(markup):
        topics.append("more-data")
    if any(shape.kind == "table" for shape in schema.values()):
        topics.append("charts")
        kinds = kinds or ["dashboard"]
    return [*topics, *kinds]


def _text(topic: Topic) -> str:
    if topic in ("data", "more-data"):
        parts, heading, more = page_api().partition(_MORE_DATA_HEADING)
        return parts if topic == "data" else heading + more
    return (Path(__file__).parent / "guides" / f"{topic}.md").read_text(encoding="utf-8")
