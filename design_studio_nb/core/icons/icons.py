"""Finds Lucide icons, and writes them as markup."""

import html
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from typing import Annotated

from pydantic import Field

from ...errors import NotFoundError
from ...resources import bundle
from ..operations.declaration import AGENT, PEOPLE, WIDGET, operation

ICON = "data-lucide"
"""The attribute of an svg element that names its icon."""
_PAINT = {"viewBox": "0 0 24 24", "fill": "none", "stroke": "currentColor"}
_LINES = {"stroke-width": "2", "stroke-linecap": "round", "stroke-linejoin": "round"}
_PREVIEWS = 120


@dataclass(frozen=True)
class IconPreview:
    name: str
    svg: str


@dataclass(frozen=True)
class _Lucide:
    """`shapes` also has the icons' former names, and `tags` only the present ones."""

    shapes: dict[str, str]
    tags: dict[str, list[str]]


@cache
def _lucide() -> _Lucide:
    return _Lucide(**json.loads(bundle("icons/index.json")))


class Icons:
    @operation("icons", "view", via=PEOPLE + AGENT)
    def search(self, query: str, limit: Annotated[int, Field(ge=1, le=500)] = 20) -> list[str]:
        """Find Lucide icons by an English word."""
        lucide, words = _lucide(), re.findall(r"[^\W_]+", query.lower())
        wanted = "-".join(words)

        def rank(name: str) -> tuple[bool, int, int]:
            parts, tags = name.split("-"), lucide.tags[name]
            score = sum(3 * (word in parts) + 2 * (word in tags) + (word in name) for word in words)
            return lucide.shapes[name] != lucide.shapes.get(wanted), -score, len(parts) if words else 0

        found = [
            name
            for name, tags in lucide.tags.items()
            if all(word in " ".join([name, *tags]) for word in words)
            or lucide.shapes[name] == lucide.shapes.get(wanted)
        ]
        return sorted(found, key=rank)[:limit] or get_close_matches(wanted, lucide.tags, limit)

    @operation("icon_previews", "view", via=WIDGET, slow=True)
    def previews(self, query: str) -> list[IconPreview]:
        """The best matches, each with its markup."""
        return [IconPreview(name, icon_svg(name)) for name in self.search(query, _PREVIEWS)]


def icon_svg(name: str, own: Mapping[str, str] | None = None) -> str:
    """An icon in the colour of the text around it. `own` holds attributes to keep, such as a class and a size."""
    if (shapes := _lucide().shapes.get(name)) is None:
        near = Icons().search(str(name), 5) or get_close_matches(str(name), _lucide().tags, 5, 0)
        raise NotFoundError(f"There is no icon {str(name)[:60]!r}. The nearest names: {', '.join(near)}.")
    kept = {**(own or {}), ICON: name}
    size = {} if kept.keys() & {"width", "height"} else {"width": "24", "height": "24"}
    hidden = {} if kept.keys() & {"aria-label", "aria-labelledby", "role"} else {"aria-hidden": "true"}
    merged = kept | {key: value for key, value in (size | _PAINT | _LINES | hidden).items() if key not in kept}
    written = " ".join(f'{key}="{html.escape(value)}"' for key, value in merged.items())
    return f"<svg {written}>{shapes}</svg>"


def needs_drawing(name: str, content: str) -> bool:
    """Whether an icon's element is empty, or holds another icon because its name was changed."""
    shapes = _lucide().shapes
    return not content.strip() or (content != shapes.get(name) and content in shapes.values())
