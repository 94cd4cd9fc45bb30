import threading

from playwright.sync_api import expect

PAGE = '<!doctype html><link rel="stylesheet" href="a.css"><h1>Order</h1><nav>Menu</nav><p class="note">Late</p>'
LITERAL = """:root { --navy-rgb: 33, 37, 41 }
body { background: #fff; color: #212529; font-family: Verdana } h1 { color: #0d6efd; border-color: #0d6efd }
nav { background-color: rgba(var(--navy-rgb), 1); color: #ddd; border-radius: 6px } .note { color: #dc3545 }"""
LOOK = """[...document.querySelectorAll("body, h1, nav, p")].flatMap(element => {
    const { color, fontFamily } = getComputedStyle(element);
    return [color, fontFamily];
}).concat(["backgroundColor", "borderRadius"].map(name => getComputedStyle(document.querySelector("nav"))[name]))"""


def tour(screen, style):
    screen.ui.get_by_role("searchbox").fill(style)
    screen.ui.locator(".style-card").first.click()


def apply(screen):
    screen.button("Apply").click()
    expect(screen.ui.get_by_text("Applied")).to_be_visible()


def test_a_style_reaches_everything_that_was_extracted_and_applies_as_toured(screen, adopt):
    design = adopt({"index.html": PAGE, "a.css": LITERAL})
    design.styling.extract_tokens()
    before = screen.show(design).in_preview(LOOK)
    screen.button("Styles").click()
    tour(screen, "terminal")
    screen.eventually(lambda: all(old != new for old, new in zip(before, screen.in_preview(LOOK), strict=True)))
    toured = screen.in_preview(LOOK)
    apply(screen)
    screen.eventually(lambda: screen.in_preview("getComputedStyle(document.body).getPropertyValue('--style')"))
    assert screen.in_preview(LOOK) == toured


def test_a_style_applies_under_the_viewers_dark_scheme(screen, ws, adopt):
    sheet = ":root { --bg: #fff } @media (prefers-color-scheme: dark) { :root { --bg: #000 } }"
    screen.page.emulate_media(color_scheme="dark")
    screen.show(adopt({"index.html": PAGE, "a.css": sheet}))
    token = "getComputedStyle(document.body).getPropertyValue(argument)"
    assert screen.in_preview(token, "--bg") == "#000"
    screen.button("Styles").click()
    tour(screen, "salmon")
    apply(screen)
    screen.eventually(lambda: screen.in_preview(token, "--style"))
    assert screen.in_preview(token, "--bg") == ws.styles["salmon-press"].tokens()["--bg"]


def test_the_gallery_first_opens_while_a_cell_runs(screen, design):
    screen.show(design)
    screen.page.wait_for_function(
        "sent.some(({op}) => op == 'gallery') && sent.some(({args}) => /Styles/.test(args.name))"
    )
    screen.host.kernel.submit(lambda: None).result()
    screen.host.kernel.submit((cell := threading.Event()).wait, 30)
    try:
        screen.button("Styles").click()
        expect(screen.ui.locator(".style-card").first).to_be_visible()
    finally:
        cell.set()


def test_a_double_click_edits_text_with_select_off(screen, adopt):
    design = adopt({"index.html": "<!doctype html><h1>Order</h1><button>Add</button>"})
    screen.show(design).button("1:1").click()
    screen.preview.locator("button").dblclick()
    screen.preview.locator("h1").dblclick(position={"x": 20, "y": 15})
    field = screen.ui.locator(".in-place textarea")
    expect(field).to_have_value("Order")
    field.fill("Basket")
    field.press("Enter")
    screen.eventually(lambda: "<h1>Basket</h1>" in design.read("index.html"))
    expect(screen.ui.locator(".highlight.selected")).to_have_count(0)


def test_the_library_exports_a_design_without_opening_it(screen, ws, design):
    ws.create("other")
    screen.show(design).command("Library")
    screen.button("Actions for Other").click()
    with screen.page.expect_download() as download:
        screen.ui.get_by_role("menuitem", name="Export as zip").click()
    expect(screen.ui.locator(".library-row", has_text="Other")).to_contain_text("Exported")
    assert (download.value.suggested_filename, screen.studio.design.slug) == ("other.zip", "shop")
