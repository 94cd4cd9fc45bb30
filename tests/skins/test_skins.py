import pytest

from design_studio_nb import AgentError, InvalidInputError, extensions
from design_studio_nb.skins.colours import skin_from
from design_studio_nb.styles.colours import contrast
from tests.support.scripted_model import say


def test_every_atlas_style_gives_a_readable_skin(ws):
    hostile = [{"--bg": "#808080", "--text": "#808080", "--accent": "#808080"}, {"--bg": "red", "--accent": "yellow"}]
    for tokens in [*(style.tokens(style.mode) for style in ws.styles), *hostile]:
        skin = skin_from(tokens)
        texts = [contrast(skin[name], skin["--surface"]) for name in ("--ink", "--muted", "--accent-text")]
        assert min(*texts, contrast(skin["--accent"], "#ffffff")) >= 4.5, tokens


def test_a_token_file_gives_colours_and_nothing_else(ws, tmp_path):
    css = """@import "other.css"; .dark { --bg: #000 }
    @layer base { :root { --paper: #fffdf7 /* warm */; --bg: var(--paper); --primary: 0 100% 40%; --radius: .25rem;
      --text: url(picture.png); display: none } }"""
    (path := tmp_path / "Paper.css").write_text(css, encoding="utf-16")
    skin = ws.skins.import_css(path)
    assert [skin.tokens[name] for name in ("--surface", "--brand", "--radius")] == ["#fffdf7", "#cc0000", "4px"]
    assert not any(word in skin.css for word in ("url", "import ", "display"))
    assert ws.skins.import_css(path) == ws.skins.current == skin
    ws.skins.delete(skin.id)
    assert ws.skins.current.id == "jupyter"
    path.write_text("p { color: red }")
    with pytest.raises(InvalidInputError, match="No background colour"):
        ws.skins.import_css(path)


def test_the_agent_and_extensions_make_skins(ws, model):
    model.play(say("Here:\n```css\n:root { --bg: #0c1a12; --accent: #e0a030 }\n```"), say("No."))
    skin = ws.skins.ask("a forest at dusk")
    assert (skin.name, skin.tokens["--scheme"], skin.tokens["--brand"]) == ("Forest at dusk", "dark", "#e0a030")
    with pytest.raises(AgentError, match="no colours"):
        ws.skins.ask("anything")
    assert ws.usage.by("purpose")["skin"].requests == 2
    extensions.add_skin("Acme", ":root { --bg: #fffdf7 }")
    try:
        assert ws.skins.use("Acme") in ws.skins.all()
    finally:
        extensions.remove("Acme")
    assert ws.skins.current.id == "jupyter"
