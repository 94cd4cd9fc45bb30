"""Scores a design as the person would see it: rendered with the real rows."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from design_studio_nb import Design
from design_studio_nb.checks.browser.scene import Actions
from design_studio_nb.checks.browser.shots import shoot
from design_studio_nb.checks.capture import scene_of, viewport_name
from design_studio_nb.core.version import Version
from design_studio_nb.data.page_data import PageData
from design_studio_nb.data.usage import pages_of

_NUMBER = re.compile(r"(?<![\d.,])([-−]?)[$€£¥]?(\d+(?:,\d{3})*)(?:\.(\d+))?\s?(%|[KMB]\b|万|亿)?")
_SCALES = {"": 1, "%": 0.01, "K": 1e3, "M": 1e6, "B": 1e9, "万": 1e4, "亿": 1e8}
COARSEST = 0.03
"""A figure that is rounded by more than this share of itself could match by chance."""


@dataclass
class Brief:
    """`figures` are pandas' values by name. `filtered` has them for a choice of rows, which each of `choice` makes."""

    design: Design
    request: str
    element: str | None = None
    figures: dict[str, float] = field(default_factory=dict)
    choice: dict[str, str] = field(default_factory=dict)
    filtered: dict[str, float] = field(default_factory=dict)
    demands: dict[str, Callable[[Design], bool]] = field(default_factory=dict)
    viewports: tuple = ("desktop", "phone")


@dataclass
class Score:
    """`prompt_tokens` has an entry for each request."""

    brief: str
    model: str
    figures: dict[str, bool] = field(default_factory=dict)
    demands: dict[str, bool] = field(default_factory=dict)
    findings: list[str] = field(default_factory=list)
    script_bytes: int = 0
    prompt_tokens: list[int] = field(default_factory=list)
    counted_by: str = ""
    reply: str = ""
    error: str | None = None

    def __str__(self):
        cost = f"{len(self.prompt_tokens)} requests, {sum(self.prompt_tokens):,} prompt tokens ({self.counted_by})"
        if self.error:
            return f"{self.brief}: FAILED after {cost}: {self.error}"
        missed = [name for name, met in (self.figures | self.demands).items() if not met]
        return (
            f"{self.brief}: figures {sum(self.figures.values())}/{len(self.figures)}, "
            f"demands {sum(self.demands.values())}/{len(self.demands)}, {len(self.findings)} findings, "
            f"{self.script_bytes:,} bytes of script, {cost}" + (f"; missed: {', '.join(missed)}" if missed else "")
        )


def score(brief, design, result, folder):
    """Fill in the result, and save a screenshot of every page at each of the brief's viewports."""
    shown = []
    for page in design.pages:
        for viewport in brief.viewports:
            shot = render(design, page.id, viewport)
            (folder / f"{page.id}-{viewport_name(viewport)}.png").write_bytes(shot.png)
            shown += shot.passages
    result.figures = {name: shows(shown, value) for name, value in brief.figures.items()}
    if brief.filtered:
        inputs = inputs_for(design, brief.choice)
        shown = render(design, None, "desktop", inputs).passages if inputs else []
        result.figures |= {f"{name} when filtered": shows(shown, value) for name, value in brief.filtered.items()}
    result.demands = {name: bool(is_met(design)) for name, is_met in brief.demands.items()}
    result.findings = [str(finding) for finding in design.check()]
    result.script_bytes = script_bytes(design)


def render(design, page, viewport, inputs=None):
    version = Version.at(design, None)
    data = PageData(version.site, design.data.schema, design.data.current()) if design.data.schema else None
    return shoot(replace(scene_of(version, page, viewport), data=data), True, actions=Actions(inputs or {}))


def inputs_for(design, choice):
    """The first select over one of these columns, set to that column's value. SQL ignores a name's case."""
    choice = {column.lower(): value for column, value in choice.items()}
    for select in pages_of(design.site())[design.pages[None].path].select("[data-nb-select][data-nb-input]"):
        if (column := select.attr("data-nb-select").partition(".")[2].lower()) in choice:
            return {select.attr("data-nb-input"): [choice[column]]}
    return {}


def shows(passages, value):
    """Whether a number outside the charts' own labels is the value, rounded to the digits that it shows."""
    for passage in passages:
        for sign, whole, decimals, unit in (
            _NUMBER.findall(passage.text) if passage.tag not in ("text", "tspan") else ()
        ):
            number = float(f"{'-' if sign else ''}{whole.replace(',', '')}.{decimals}0") * _SCALES[unit]
            half_step = _SCALES[unit] / 10 ** len(decimals) / 2
            if abs(number - value) <= half_step * 1.0001 and half_step <= abs(value) * COARSEST:
                return True
    return False


def script_bytes(design):
    """Scripts in files and in pages, without lines that are only a comment."""
    code = [design.read(path) for path in design.files() if path.endswith((".js", ".mjs"))]
    for page in pages_of(design.site()).values():
        code += [page.text[slice(*page.inner(script))] for script in page.select("script:not([src])")]
    return sum(len(line.encode()) for text in code for line in text.splitlines() if not line.lstrip().startswith("//"))
