"""What a code cell's saved outputs show. All of it is private, and only the kinds may be told."""

import json
import re
from dataclasses import dataclass, field
from html import escape
from importlib.util import find_spec
from typing import Any, Literal

import turbohtml

from ..data.figures import MAX_FIGURE_BYTES, Figure, image_figure, plotly_figure
from ..source.text import well_formed
from .notebook_file import NotebookCell
from .prose import Prose

OutputKind = Literal["chart", "table", "text", "notice"]

MAX_TEXT_LINES = 200
MAX_TEXT_CHARACTERS = 40_000
_WRAPPING_LINES = 4
"""Longer text may have columns, which wrapping would break."""
_PLOTLY = "application/vnd.plotly.v1+json"
_WIDGET = "application/vnd.jupyter.widget-view+json"
_PICTURES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp")
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_OWN_WIDGET = re.compile(r"(Studio|DesignWidget)\(|<(Studio|Design) ")
_PLOTTING_RESULT = re.compile(r"[\[(]*(array\(\[+)?<(matplotlib\.|seaborn\.|Axes|Figure |BarContainer)|\[?Text\(")
_NUMPY_NUMBER = re.compile(r"\Anp\.(?:u?int|float)\d+\(([^()]+)\)\Z")
_ALTAIR_CALL = re.compile(r"\}\)\((?=\{\s*\")")
_PLOTLY_CALL = re.compile(r"Plotly\.newPlot\(\s*\"[^\"]*\",\s*")


@dataclass(frozen=True)
class Output:
    """A notice stands for an output that cannot be shown, and its text says why. `look` is for outputs.ts."""

    kind: OutputKind
    figure: Figure
    text: str = ""
    look: dict[str, Any] = field(default_factory=dict)


def notice(text: str) -> Output:
    return Output("notice", Figure("html", f'<p class="notice">{escape(text)}</p>'), text)


def as_figure(outputs: list[Output]) -> Figure:
    return Figure("outputs", json.dumps([vars(output.figure) | output.look for output in outputs]))


def outputs_of(cell: NotebookCell) -> list[Output]:
    """Without warnings and progress bars, which go to stderr, and the objects that plotting calls return."""
    if cell.was_never_run:
        return [notice("This cell has not been run. Run it, and save the notebook.")]
    found = []
    for saved in _joined_streams(cell.outputs):
        try:
            output = _output(saved)
        except (ValueError, LookupError, TypeError, AttributeError):
            output = notice("This output is damaged. Run its cell again, and save the notebook.")
        if output and len(output.figure.content) > MAX_FIGURE_BYTES:
            output = notice(f"This output is over {MAX_FIGURE_BYTES >> 20} MiB. Show fewer rows or points.")
        found += [output] if output else []
    if any(output.kind == "chart" for output in found):
        return [item for item in found if not (item.kind == "text" and _is_plotting_result(item.text))]
    return found


def _is_plotting_result(text: str) -> bool:
    return bool(_PLOTTING_RESULT.match(text)) or text.endswith((" artists>)", " objects>)"))


def _joined_streams(outputs: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A kernel sends printed text in pieces of any size."""
    joined: list[dict[str, Any]] = []
    for output in outputs:
        if output.get("output_type") != "stream":
            joined.append(output)
        elif output.get("name") != "stderr":
            earlier = joined.pop()["text"] if joined and joined[-1].get("output_type") == "stream" else ""
            joined.append({"output_type": "stream", "text": earlier + str(output.get("text", ""))})
    return joined


def _output(saved: dict[str, Any]) -> Output | None:
    if saved["output_type"] == "stream":
        return _text(saved["text"])
    if saved["output_type"] == "error":  # Its message and traceback hold values and paths.
        return notice(f"This cell failed with {str(saved['ename'])[:80]}. Fix it, run it and save the notebook.")
    data = {kind: well_formed(value) if isinstance(value, str) else value for kind, value in saved["data"].items()}
    plain, html = data.get("text/plain", ""), data.get("text/html", "")
    if _WIDGET in data and _OWN_WIDGET.match(plain):
        return None
    if chart := _plotly(data, html) or _vega_lite(data, html):
        return chart
    if picture := next((kind for kind in _PICTURES if kind in data), None):
        return _picture(picture, data[picture], saved.get("metadata", {}))
    if _WIDGET in data:
        return notice("A widget needs a running kernel. Have its cell show a chart, a picture or a table instead.")
    if html:
        return _html(html, plain)
    if written := data.get("text/markdown") or data.get("text/latex"):
        return _prose(written, is_latex="text/markdown" not in data)
    if "application/json" in data:
        return _text(json.dumps(data["application/json"], indent=2, ensure_ascii=False))
    return None if "application/javascript" in data else _text(_NUMPY_NUMBER.sub(r"\1", plain))


def _text(text: str) -> Output | None:
    """As a terminal leaves it: a carriage return starts its line again."""
    plain = _TERMINAL_CODE.sub("", well_formed(text))
    lines = [line.rstrip("\r").rpartition("\r")[2] for line in plain.strip("\r\n").split("\n")]
    if not (whole := "\n".join(lines)).strip():
        return None
    shown = "\n".join(lines[:MAX_TEXT_LINES])[:MAX_TEXT_CHARACTERS]
    rest = f'<p class="notice">The notebook has {len(whole) - len(shown):,} more characters of this output.</p>'
    has_columns = len(lines) > _WRAPPING_LINES or (len(lines) > 1 and len(lines[0]) == len(lines[-1]))
    wraps = "" if has_columns else ' class="wraps"'
    return Output("text", Figure("html", f"<pre{wraps}>{escape(shown)}</pre>{rest * (shown != whole)}"), whole)


def _prose(text: str, is_latex: bool) -> Output:
    prose = Prose()
    if is_latex and (alone := re.fullmatch(r"\s*(\$*)([^$]+)\1\s*", text)):
        return Output("text", Figure("html", prose.formula(alone[2], block=True)), text)
    return Output("text", Figure("html", prose.finish(prose.parse(text, 0), safe=False).inner_html), text)


def _html(html: str, plain: str) -> Output | None:
    """The page removes scripts, so HTML that is nothing without them is not shown."""
    root = turbohtml.parse_fragment(html)
    embeds = root.select_one("iframe, div[id], canvas, video, audio")
    root.remove("script, style, iframe, video, audio")
    if root.text.strip() or root.select_one("img, svg, table"):
        if "Make this Notebook Trusted" not in root.text:  # Folium's words behind its frame.
            kind: OutputKind = "table" if root.select_one("table") else "text"
            return Output(kind, Figure("html", html), root.to_text() if plain.startswith("<") or not plain else plain)
    elif not embeds:
        return None
    return notice("This output needs a script or a frame of its own. Have its cell show a picture instead.")


def _picture(kind: str, content: str, metadata: dict[str, Any]) -> Output:
    given = metadata | metadata.get(kind, {})
    look = {"width": given.get("width"), "background": given.get("needs_background")}
    return Output("chart", image_figure(kind, content.encode() if kind == "image/svg+xml" else content), look=look)


def _plotly(data: dict[str, Any], html: str) -> Output | None:
    """Some of Plotly's renderers save only the script that draws the figure."""
    if _PLOTLY in data:
        traces, layout = data[_PLOTLY]["data"], data[_PLOTLY].get("layout", {})
    elif call := _PLOTLY_CALL.search(html):
        traces, end = json.JSONDecoder().raw_decode(html, call.end())
        layout, _ = json.JSONDecoder().raw_decode(html, html.index("{", end))
    else:
        return None
    if find_spec("plotly") is None:
        return notice("This chart is drawn by Plotly, which is not installed here. Run: pip install plotly")
    # The page gives it its size.
    fitted = {key: value for key, value in layout.items() if key not in ("width", "height", "autosize")}
    figure = plotly_figure(json.dumps({"data": traces, "layout": fitted}))
    text = json.dumps({"layout": {key: fitted[key] for key in fitted if key != "template"}, "data": traces})
    return Output("chart", figure, text, {"height": layout.get("height")})


def _vega_lite(data: dict[str, Any], html: str) -> Output | None:
    """Altair saves only the script that draws the chart, unless it is told otherwise."""
    spec = next((value for kind, value in data.items() if kind.startswith("application/vnd.vegalite.")), None)
    if spec is None and "vega-lite" in html and "vegaEmbed" in html and (call := _ALTAIR_CALL.search(html)):
        spec, _ = json.JSONDecoder().raw_decode(html, call.end())
    if spec is None:
        return None
    content = spec if isinstance(spec, str) else json.dumps(spec)
    if re.search(r'"data":\s*\{\s*"url":\s*"(?!data:)', content):
        return notice("This chart loads its data from an address, which a report cannot. Give it a data frame.")
    return Output("chart", Figure("vega-lite", content), content)
