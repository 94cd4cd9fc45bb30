"""What a guide assumes that its reader has: a few files, and a model that answers the guide's requests."""

import shutil

import pandas as pd
from PIL import Image

from tests.support.docs import ROOT
from tests.support.notebooks import code, markdown, result, write_notebook
from tests.support.scripted_model import call, calls, say

BRAND = """---
name: Acme
colors:
  canvas: "#fffdf7"
  canvas-dark: "#1c1612"
  ink: "#2b2118"
  primary: "#c2410c"
---
Warm and plain.
"""


def retitling():
    """The turn that changes the headline of the landing example."""
    edit = call("edit_file", path="html/index.html", old="one foot deep.", new="on one wall.")
    return [calls(edit), say("The headline now names the wall, and keeps its emphasis.")]


def write_analysis(path):
    """A saved notebook about docs/sales.csv, with one chart."""
    sales = pd.read_csv(ROOT / "docs/sales.csv")
    monthly = sales.groupby([sales.day.str[:7].rename("month"), "region"], as_index=False).revenue.sum()
    encoding = {
        "x": {"field": "month", "type": "ordinal"},
        "y": {"field": "revenue", "type": "quantitative"},
        "color": {"field": "region", "type": "nominal"},
    }
    chart = {"data": {"values": monthly.to_dict("records")}, "mark": "line", "encoding": encoding, "height": 220}
    write_notebook(
        path,
        markdown("# Tea sales in 2026\n\nSales grew in every region until the North fell in December (@fig-trend)."),
        code(
            "#| label: fig-trend\n#| fig-cap: Revenue by month\nchart",
            result({"application/vnd.vegalite.v5+json": chart | {"width": 560}}),
        ),
        markdown("## What to do next\n\nFind out what changed in the North."),
    )


def write_files(folder):
    shutil.copy(ROOT / "docs/sales.csv", folder)
    write_analysis(folder / "analysis.ipynb")
    (folder / "DESIGN.md").write_text(BRAND)
    for name in ("logo.png", "sketch.png"):
        Image.new("RGB", (40, 40), "#c2410c").save(folder / name)


def prepare_reader(page, folder, model, monkeypatch):
    write_files(folder)
    if page.stem == "terminal":  # Its shell must not read the machine's own start-up files.
        monkeypatch.setenv("HOME", str(folder))
    if page.stem == "handoff":  # With a browser, the bundle's screenshots take ten seconds.
        monkeypatch.setenv("DESIGN_STUDIO_BROWSER", str(folder / "no-browser"))
    monkeypatch.setenv("DESIGN_STUDIO_VISION", "true")
    if page.stem in ("designing", "editing"):
        model.play(*retitling())
    model.play(*[say("GOOD\nIt does what was asked.")] * 10)  # A verdict for a review, and a reply for a turn.
