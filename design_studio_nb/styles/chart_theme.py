"""A design's tokens as a theme for matplotlib, Plotly and Altair."""

from dataclasses import dataclass
from typing import Any

from ..core.design import BaseDesign
from ..errors import InvalidInputError
from .colours import parse, to_hex
from .styling import Styling

_STATUS = ("--accent", "--info", "--ok", "--warn", "--err")
_GENERIC = {"system-ui": "sans-serif", "ui-monospace": "monospace", "ui-serif": "serif"}


@dataclass(frozen=True)
class Theme:
    """
    >>> with matplotlib.rc_context(design.theme().matplotlib): ...
    >>> figure.update_layout(template=design.theme().plotly)
    >>> chart.configure(**design.theme().altair)
    """

    background: str
    text: str
    muted: str
    grid: str
    series: list[str]
    font: str

    @classmethod
    def of(cls, design: BaseDesign, page: str | None = None) -> "Theme":
        tokens = design.part(Styling).tokens(page)
        colours = {name: to_hex(value) for name, value in tokens.items() if parse(value) is not None}

        def first(*names: str) -> str:
            if (found := next((colours[name] for name in names if name in colours), None)) is None:
                raise InvalidInputError(f"{design.slug} has no colour token {names[-1]}. Apply a style, or define it.")
            return found

        series = [colours[name] for number in range(1, 7) if (name := f"--chart-{number}") in colours]
        return cls(
            first("--panel", "--bg"),
            first("--text"),
            first("--muted", "--text"),
            first("--border", "--muted", "--text"),
            series or [colours[name] for name in _STATUS if name in colours] or [first("--accent")],
            tokens.get("--font-body", "sans-serif"),
        )

    @property
    def matplotlib(self) -> dict[str, Any]:
        """rcParams. Fonts that matplotlib does not have are left out, since it would warn of each."""
        from cycler import cycler
        from matplotlib.font_manager import get_font_names

        known = {*get_font_names(), "sans-serif", "serif", "monospace"}
        families = [_GENERIC.get(name, name) for name in (part.strip(" \"'") for part in self.font.split(","))]
        return {
            **dict.fromkeys(("figure.facecolor", "axes.facecolor", "savefig.facecolor"), self.background),
            **dict.fromkeys(("text.color", "axes.titlecolor"), self.text),
            **dict.fromkeys(("axes.labelcolor", "xtick.color", "ytick.color"), self.muted),
            **dict.fromkeys(("axes.edgecolor", "grid.color"), self.grid),
            **dict.fromkeys(("axes.spines.top", "axes.spines.right", "legend.frameon"), False),
            **dict.fromkeys(("axes.grid", "axes.axisbelow"), True),
            "axes.prop_cycle": cycler(color=self.series),
            "font.family": [name for name in families if name in known] or ["sans-serif"],
        }

    @property
    def plotly(self) -> dict[str, Any]:
        """A template."""
        axis = dict.fromkeys(("gridcolor", "linecolor", "zerolinecolor"), _rgba(self.grid))
        axis_look = {**axis, "tickfont": {"color": _rgba(self.muted)}, "automargin": True}
        return {
            "layout": {
                **dict.fromkeys(("paper_bgcolor", "plot_bgcolor"), _rgba(self.background)),
                **dict.fromkeys(("xaxis", "yaxis"), axis_look),
                "font": {"color": _rgba(self.text), "family": self.font},
                "colorway": [_rgba(colour) for colour in self.series],
            }
        }

    @property
    def altair(self) -> dict[str, Any]:
        """A chart's configuration."""
        words = {"labelColor": self.muted, "titleColor": self.muted}
        return {
            "background": self.background,
            "font": self.font,
            "view": {"stroke": None},
            "title": {"color": self.text},
            "axis": words | dict.fromkeys(("gridColor", "domainColor", "tickColor"), self.grid),
            "legend": words,
            "header": words,
            "mark": {"color": self.series[0]},
            "range": {"category": self.series},
        }


def _rgba(colour: str) -> str:
    """Plotly takes no hex colour with an alpha."""
    red, green, blue, *alpha = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{alpha[0] / 255:.3f})" if alpha else colour
