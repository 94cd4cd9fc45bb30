import pytest

from design_studio_nb import ConflictError, NotFoundError
from tests.support.scripted_model import call, calls, say

PAGE = '<!doctype html><title>t</title>\n<link rel="stylesheet" href="样式 %231.css">\n<h1>Hi</h1>'
DARK = "@media (prefers-color-scheme: dark) { :root { --bg: #000 } }\r\n[data-theme=x] { --bg: red }\r\n"
SHEET = (
    "\ufeff:root {\r\n  --bg: #fff; /* paper */\r\n  --mine: 3px\r\n}\r\nbody { --text: #111 !important }\r\n" + DARK
)


def test_a_style_lands_where_the_tokens_live_and_keeps_the_rest(ws, adopt):
    design = adopt({"index.html": PAGE, "样式 #1.css": SHEET, "bare.html": "<p>Bare"})
    design.apply_style("terminal", mode="dark")
    wanted, sheet = ws.styles["terminal"].tokens("dark"), design.read_bytes("样式 #1.css").decode()
    assert design.styling.tokens() == wanted | {"--mine": "3px"}
    assert design.styling.tokens("bare") == wanted
    assert sheet.startswith("\ufeff:root {\r\n  --bg: #050a05; /* paper */\r\n  --mine: 3px;\r\n")
    assert sheet.endswith(DARK)
    assert "\n" not in sheet.replace("\r\n", "")
    fonts = '<link rel="stylesheet" href="assets/fonts/fonts.css">\n'
    defaults = '<link rel="stylesheet" href="css/style-defaults.css">\n'
    assert design.read("index.html") == PAGE.replace("<link", f"{fonts}{defaults}<link")


def test_a_page_style_wins_on_that_page_until_all_pages_get_one(ws, adopt):
    design = adopt({"index.html": PAGE, "other.html": PAGE, "样式 #1.css": SHEET})
    before = design.styling.tokens("other")
    design.apply_style("glass", page="index")
    assert design.styling.tokens() == before | ws.styles["glass"].tokens()
    assert design.styling.tokens("other") == before
    design.apply_style("swiss")
    assert design.styling.tokens() == design.styling.tokens("other") == before | ws.styles["swiss"].tokens()
    stamp = design.stamp
    with pytest.raises(NotFoundError, match="no page 'nope'"):
        design.apply_style("swiss", page="nope")
    assert design.stamp == stamp


def test_page_scope_spares_a_shared_file_that_the_manifest_calls_the_pages_own(design):
    design.pages.create("other")
    manifest = design.pages.manifest().dump().replace(b'"tokens": null', b'"tokens": "css/token.css"')
    (design.path / "_studio/pages.json").write_bytes(manifest)
    before = design.styling.tokens("other")
    design.apply_style("glass", page="index")
    assert design.styling.tokens("other") == before != design.styling.tokens()


def test_shuffling_changes_one_part_and_a_custom_style_keeps_the_result(ws, design):
    before = design.styling.tokens()
    design.styling.shuffle("fonts")
    assert {name[:6] for name, value in design.styling.tokens().items() if value != before[name]} == {"--font"}
    design.styling.shuffle("palette")
    assert design.styling.tokens()["--accent"] != before["--accent"]
    mine = design.styling.save_style("墨 #1")
    assert ws.create("other", style=mine.id).styling.tokens() == design.styling.tokens()
    assert mine.tokens("dark")["--bg"] != mine.tokens()["--bg"]
    with pytest.raises(ConflictError, match="exists"):
        design.styling.save_style("墨 #1")


def test_guidance_and_standing_instructions_reach_the_agent(ws, design, model, monkeypatch):
    monkeypatch.setenv("DESIGN_STUDIO_AGENT_INSTRUCTIONS", "Prices are in euros.")
    design.apply_style("bauhaus")
    model.play(calls(call("apply_style", style="ledger")), say("Done."))
    design.ask("Like an account book").wait()
    assert ws.styles["bauhaus"].guidance in model.last_message("user")
    assert "Prices are in euros." in model.last_message("user")
    assert ws.styles["ledger"].guidance in model.last_message("tool")


@pytest.mark.parametrize("page", [None, "index"])
def test_a_style_wins_over_the_theme_that_the_page_has_turned_on(ws, adopt, page):
    themes = ":root { --bg: #fff }\nhtml[data-theme=night] { --bg: #000 }\n[data-theme=sepia] { --bg: tan }"
    design = adopt({"index.html": '<html data-theme="night"><link rel="stylesheet" href="a.css">', "a.css": themes})
    assert design.styling.tokens()["--bg"] == "#000"
    design.apply_style("ledger", page=page)
    assert design.styling.tokens()["--bg"] == ws.styles["ledger"].tokens()["--bg"]
    design.apply_style("swiss", page=page)
    assert design.styling.tokens()["--bg"] == ws.styles["swiss"].tokens()["--bg"]
    sheet = design.read("a.css")
    assert all(block in sheet for block in themes.split("\n")[1:])
    assert sheet.count("The applied style") == (page is None)


def test_a_theme_that_the_browser_had_on_is_kept_and_never_shows_an_older_style(ws, adopt):
    design = adopt({"index.html": PAGE, "样式 #1.css": SHEET})
    design.styling.mix("ledger", seen={"--bg": "#000"})
    design.apply_style("terminal", mode="dark")
    theme, cover = design.read("样式 #1.css").partition("@media")[2].split("The applied style")
    assert ":root { --bg: #000 }" in theme
    assert f"--bg: {ws.styles['terminal'].tokens('dark')['--bg']};" in cover


@pytest.mark.parametrize(
    ("rules", "stays"),
    [
        ("nav { background: #212529 } nav a { color: #eee } nav a.on:hover { color: #fff }", True),
        (":root { --side: #212529; --on: #eee } nav { background: var(--side); color: var(--on) }", True),
        ("nav { background: #212529 } .light { color: #eee } p { background: #06f }", False),
        (":root { --a: #eee; --b: var(--a) } nav { background: #212529; color: var(--b) }", False),
    ],
)
def test_a_dark_sidebar_stays_dark_only_together_with_its_text(adopt, rules, stays):
    page = '<link rel="stylesheet" href="a.css"><nav><a class="light">Menu</a></nav><p class="light">Sale</p>'
    design = adopt({"index.html": page, "a.css": "body { background: #fff; color: #212529 } " + rules})
    inverse = {value for name, value in design.styling.extract_tokens().items() if name.startswith("--inverse")}
    assert inverse >= {"#212529", "#eee"} if stays else not inverse


def test_tokens_follow_a_chain_of_names_and_the_pages_of_their_revision(adopt):
    style = "<style>:root { --a: var(--b); --b: var(--none, var(--c)); --c: red; --d: var(--c, 0) var(--c) }</style>"
    design = adopt({"index.html": style, "other.html": "<p>"})
    design.pages.delete("index")
    assert design.styling.tokens(revision="r1") == {
        "--a": "red",
        "--b": "red",
        "--c": "red",
        "--d": "var(--c, 0) var(--c)",
    }


def test_the_agent_adds_and_deletes_assets(design, model):
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>'
    model.play(calls(call("add_svg", name="mark", svg=svg, alt="Mark")), say("Drawn."))
    design.ask("Draw a logo").wait()
    assert [(asset.path, asset.alt) for asset in design.assets] == [("assets/images/mark.svg", "Mark")]
    model.play(calls(call("delete_asset", path="assets/images/mark.svg")), say("Gone."))
    design.ask("Drop the logo").wait()
    assert len(design.assets) == 0
