"""What a guide assumes that its reader has: a few files, and a model that answers the guide's requests."""

from PIL import Image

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


def prepare_reader(page, folder, model, monkeypatch):
    (folder / "DESIGN.md").write_text(BRAND)
    for name in ("logo.png", "sketch.png"):
        Image.new("RGB", (40, 40), "#c2410c").save(folder / name)
    if page.stem == "terminal":  # Its shell must not read the machine's own start-up files.
        monkeypatch.setenv("HOME", str(folder))
    if page.stem == "handoff":  # With a browser, the bundle's screenshots take ten seconds.
        monkeypatch.setenv("DESIGN_STUDIO_BROWSER", str(folder / "no-browser"))
    monkeypatch.setenv("DESIGN_STUDIO_VISION", "true")
    if page.stem in ("designing", "editing"):
        model.play(*retitling())
    model.play(*[say("GOOD\nIt does what was asked.")] * 10)  # A verdict for a review, and a reply for a turn.
