"""Takes in figures and whatever else has a rich display, without importing a library that the person has not."""

import base64
import io
import json
import sys
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal

from ..errors import InvalidInputError, UnavailableError
from ..resources import bundle

MAX_FIGURE_BYTES = 16 * 1024 * 1024
_DOTS_PER_INCH = 192
_DISPLAYS = {
    "text/html": "_repr_html_",
    "text/markdown": "_repr_markdown_",
    "image/svg+xml": "_repr_svg_",
    "image/png": "_repr_png_",
    "image/jpeg": "_repr_jpeg_",
    "image/gif": "_repr_gif_",
}
_OF_TABLES = ("__arrow_c_stream__", "schema", "dtypes", "dtype")


@dataclass(frozen=True)
class Figure:
    """`content` is an image's data address, HTML, a library's JSON, or a JSON list of a cell's outputs as figures."""

    format: Literal["image", "html", "plotly", "vega-lite", "outputs"]
    content: str

    @property
    def formats(self) -> set[str]:
        """Its own, or those of its outputs."""
        return {part["format"] for part in json.loads(self.content)} if self.format == "outputs" else {self.format}


def as_figure(given: Any, name: str) -> Figure | None:
    """None for anything that is not a figure."""
    if is_instance(given, "matplotlib.axes", "Axes"):
        given = given.figure
    if is_instance(given, "matplotlib.figure", "Figure"):
        given.savefig(buffer := io.BytesIO(), format="png", dpi=_DOTS_PER_INCH, bbox_inches="tight")
        figure = image_figure("image/png", buffer.getvalue())
    elif is_instance(given, "plotly.basedatatypes", "BaseFigure"):
        figure = plotly_figure(given.to_json())
    elif is_instance(given, "altair", "TopLevelMixin"):
        try:
            figure = Figure("vega-lite", json.dumps(given.to_dict(), default=str))
        except sys.modules["altair"].MaxRowsError:
            raise InvalidInputError(f"The chart {name} has more rows than Altair embeds. Aggregate them.") from None
    elif displayed := _rich_display(given, name):
        figure = displayed
    else:
        return None
    if len(figure.content) > MAX_FIGURE_BYTES:
        raise InvalidInputError(f"The figure {name} is over {MAX_FIGURE_BYTES >> 20} MiB. Plot fewer points.")
    return figure


def image_figure(kind: str, content: bytes | str) -> Figure:
    """A display gives a picture as bytes, or as text that is already in base64."""
    encoded = base64.b64encode(content).decode() if isinstance(content, bytes) else "".join(content.split())
    return Figure("image", f"data:{kind};base64,{encoded}")


def _rich_display(given: Any, name: str) -> Figure | None:
    """What a notebook would show for it. Tables, lists and dicts stay data, though some have a display too."""
    if isinstance(given, Collection | type) or any(hasattr(type(given), mark) for mark in _OF_TABLES):
        return None

    def displayed(method: str, **options: None) -> Any:
        found = getattr(given, method)(**options) if hasattr(type(given), method) else None
        return found[0] if isinstance(found, tuple) else found  # The second is metadata.

    offered = displayed("_repr_mimebundle_", include=None, exclude=None) or {}
    for kind, method in _DISPLAYS.items():
        if (content := offered.get(kind) or displayed(method)) is None:
            continue
        if kind.startswith("image/"):
            return image_figure(kind, content.encode() if kind == "image/svg+xml" else content)
        if kind == "text/markdown":
            from markdown_it import MarkdownIt

            content = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(content)
        return Figure("html", content)
    if offered:
        raise InvalidInputError(f"{name} has no display as HTML, Markdown or a picture, so a page cannot show it.")
    return None


def plotly_figure(content: str) -> Figure:
    """A Plotly figure with the outlines that its maps would fetch. The coarse ones serve for both resolutions."""
    figure = json.loads(content)
    for trace in figure["data"]:
        if trace.get("type") in ("scattergeo", "choropleth"):
            geo = figure["layout"].get(trace.get("geo", "geo"), {})
            scope = geo.get("scope", "world").replace(" ", "-")
            scope = "usa" if geo.get("projection", {}).get("type") == "albers usa" else scope
            file = "world" if scope in ("antarctica", "oceania") else scope
            outlines = figure.setdefault("outlines", {})
            outlines[f"{scope}_{geo.get('resolution', 110)}m"] = json.loads(bundle(f"outlines-{file}.json"))
    return Figure("plotly", json.dumps(figure) if "outlines" in figure else content)


def plotly_script() -> str:
    """The copy of plotly.js that came with the person's Plotly, which is the one that fits their figures."""
    try:
        from plotly.offline import get_plotlyjs
    except ImportError:
        raise UnavailableError("Plotly is not installed here. Run: pip install plotly") from None
    return str(get_plotlyjs())


def is_instance(given: object, module: str, kind: str) -> bool:
    """Like isinstance, for a class of a library that may not be imported."""
    return module in sys.modules and isinstance(given, getattr(sys.modules[module], kind))
