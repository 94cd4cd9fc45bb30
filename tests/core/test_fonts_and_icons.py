import pytest

from design_studio_nb import InvalidInputError, NotFoundError
from design_studio_nb.agent.file_tools import FileTools
from design_studio_nb.core.fonts.bundled import bundled_font
from tests.support.populated_workspace import picture


def families(design):
    return {font.family for font in design.assets.fonts() if font.in_design}


def test_a_font_comes_with_its_licence_in_one_step(adopt):
    site = adopt({"index.html": "<title>A</title><h1>A</h1>", "part.html": "<p>Fragment</p>"})
    for _ in range(2):
        site.assets.add_font("fraunces")
    assert (len(site.history), families(site), site.read("part.html")) == (2, {"Fraunces"}, "<p>Fragment</p>")
    assert site.read("index.html").count("assets/fonts/fonts.css") == 1
    assert "Open Font License" in site.read("assets/fonts/fraunces/LICENSE.txt")
    with pytest.raises(NotFoundError, match="nearest names: Fraunces"):
        site.assets.add_font("Frances")
    with pytest.raises(NotFoundError, match="nearest names: search"):
        site.assets.icon("serch")


def test_a_style_brings_its_fonts_and_drops_the_unused(ws, design):
    assert families(design) == {"Figtree", "Newsreader"}
    design.apply_style("terminal")
    assert families(design) == {"JetBrains Mono"}
    assert not any("figtree" in path for path in design.files())
    assert families(ws.add_example("landing")) == {"Figtree", "Fraunces"}


def test_an_uploaded_font_is_declared_and_a_cut_one_refused(design):
    data = bundled_font("Lora").read("lora-latin-wght-italic.woff2")
    with pytest.raises(InvalidInputError, match="cannot be read as a font"):
        design.assets.add_bytes(data[:2000], "cut.woff2")
    asset = design.assets.add_bytes(data, "my (1).woff2")
    assert (asset.family, design.assets.fonts()[0].kind) == ("Lora", "uploaded")
    assert '"Lora"; font-style: italic; font-weight: 400 700' in design.read("assets/fonts/fonts.css")
    design.assets.delete(asset.path)
    assert "Lora" not in design.read("assets/fonts/fonts.css")


def test_a_model_names_icons_slots_and_fonts(design):
    tools = FileTools(design)
    said = tools.write_file(
        "pages/a.html",
        '<title>A</title><style>p{font:9px Syne}</style><svg id=a data-lucide="home"></svg>'
        '<p><svg id=b data-lucide="serch"/>Find</p><img data-photo alt="Fish & <chips>" width=4 height=3>',
    )
    assert "nearest names: search" in said
    tools.edit_file("pages/a.html", "serch", "search")
    assert "<circle" in design.element("#b", "a").html
    assert "Syne" in families(design)
    assert "fonts.css" in design.read("pages/a.html")
    slot = design.element("img", "a")
    assert "Fish &amp; &lt;chips&gt;" in design.read(slot.attributes["src"].removeprefix("../"))
    slot.place_image(design.assets.add_bytes(picture(), "fish.png").path)
    assert slot.attributes["style"] == "object-fit: cover; aspect-ratio: 4 / 3"
    assert not any(path.startswith("assets/slots/") for path in design.files())


def test_images_replace_sources_and_backgrounds(adopt):
    page = (
        '<picture><source srcset=a.png><img src=a.png></picture><div style="background:url(a.png) red">A</div><p>B</p>'
    )
    site = adopt({"index.html": page})
    path = site.assets.add_bytes(picture(), "new.png").path
    for selector in ("img", "div", "p"):
        site.element(selector).place_image(path)
    assert (site.read("index.html").count(path), "a.png" in site.read("index.html")) == (3, False)
    with pytest.raises(InvalidInputError, match="not an image that browsers show"):
        site.element("p").place_image(site.assets.add_bytes(b"II*\0", "scan.tiff").path)
