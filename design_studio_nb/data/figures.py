"""Takes in matplotlib, Plotly and Altair figures, without importing a library that the person has not."""

import base64
import io
import json
import sys
from dataclasses import dataclass
from typing import Any, Literal

from ..errors import InvalidInputError, UnavailableError

MAX_FIGURE_BYTES = 16 * 1024 * 1024
_DOTS_PER_INCH = 192


@dataclass(frozen=True)
class Figure:
    """`content` is an image's data address, or a library's JSON."""

    format: Literal["image", "plotly", "vega-lite"]
    content: str


def as_figure(given: Any, name: str) -> Figure | None:
    """None for anything that is not a figure."""
    if is_instance(given, "matplotlib.axes", "Axes"):
        given = given.figure
    if is_instance(given, "matplotlib.figure", "Figure"):
        given.savefig(buffer := io.BytesIO(), format="png", dpi=_DOTS_PER_INCH, bbox_inches="tight")
        figure = Figure("image", f"data:image/png;base64,{base64.b64encode(buffer.getvalue()).decode()}")
    elif is_instance(given, "plotly.basedatatypes", "BaseFigure"):
        figure = Figure("plotly", given.to_json())
    elif is_instance(given, "altair", "TopLevelMixin"):
        try:
            figure = Figure("vega-lite", json.dumps(given.to_dict(), default=str))
        except sys.modules["altair"].MaxRowsError:
            raise InvalidInputError(f"The chart {name} has more rows than Altair embeds. Aggregate them.") from None
    else:
        return None
    if len(figure.content) > MAX_FIGURE_BYTES:
        raise InvalidInputError(f"The figure {name} is over {MAX_FIGURE_BYTES >> 20} MiB. Plot fewer points.")
    return figure


def plotly_script() -> str:
    """The copy of plotly.js that came with the person's Plotly, which is the one that fits their figures."""
    if "plotly" not in sys.modules:
        raise UnavailableError("No Plotly figure is bound.")
    from plotly.offline import get_plotlyjs

    return str(get_plotlyjs())


def is_instance(given: object, module: str, kind: str) -> bool:
    """Like isinstance, for a class of a library that may not be imported."""
    return module in sys.modules and isinstance(given, getattr(sys.modules[module], kind))
