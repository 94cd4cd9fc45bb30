"""What the browser is asked to show, and what it saw."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote, urlsplit

from pydantic import BaseModel

from ...core.preview.site import Site
from ...data.page_data import PageData

OWN = "https://design.invalid/"
"""The address of the design's files. Requests to it are answered in this process and never reach a network."""


@dataclass(frozen=True)
class Scene:
    """A page of a design at one size. `allowed` are the outside origins that the person allowed it."""

    site: Site
    path: str
    size: tuple[int, int]
    allowed: tuple[str, ...] = ()
    data: PageData | None = None
    """Takes the place of the usual stand-ins."""

    @property
    def sealed(self) -> bool:
        """Whether it has real rows. The page then reaches no other host, not even a CDN."""
        return bool(self.data and self.data.has_real_rows)


class CaptureStep(BaseModel, extra="forbid", frozen=True):
    """A click, or with `text`, typing or choosing it."""

    selector: str
    text: str | None = None


@dataclass(frozen=True)
class Actions:
    """What is done to a page before its picture is taken: its `inputs` are set, and then come the `steps`."""

    inputs: dict[str, Any] = field(default_factory=dict)
    steps: tuple[CaptureStep, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.inputs or self.steps)


@dataclass(frozen=True)
class LiveScene:
    """A page of a running implementation, at an address that the person entered."""

    url: str
    size: tuple[int, int]
    allowed: tuple[str, ...] = ()


@dataclass(frozen=True)
class Box:
    x: int
    y: int
    width: int
    height: int

    def overlaps(self, other: "Box") -> bool:
        across = self.x < other.x + other.width and other.x < self.x + self.width
        return across and self.y < other.y + other.height and other.y < self.y + self.height


@dataclass(frozen=True)
class Passage:
    """A run of visible text. `source` is the number of the nearest element that is written in the file."""

    text: str
    tag: str
    box: Box
    source: int


def own_path(address: str) -> str | None:
    """The design's file that an address names, or None if it is outside."""
    return unquote(urlsplit(address).path)[1:] if address.startswith(OWN) else None


def origin_of(address: str) -> str:
    parts = urlsplit(address)
    usual = {"http": ":80", "https": ":443"}.get(parts.scheme, "")
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].removesuffix(usual)}".lower()
