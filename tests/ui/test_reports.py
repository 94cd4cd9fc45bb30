import base64
import json

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.support.notebooks import code, markdown, printed, result, write_notebook
from tests.support.populated_workspace import picture
from tests.support.scripted_model import say

ROWS = "".join(f"<tr><th>{number}<td>row-{number}<td>1.5" for number in range(90))
WIDE_ROW = f"<tr><th>90<td>2024-07-01<td>{'A long remark. ' * 20}"
COLUMNS = "<th>label" + "".join(f"<td>column-{number}" for number in range(30))
LONG_TABLE = {"text/html": f'<table class="dataframe">{ROWS}{WIDE_ROW}</table><img src=x onerror="document.title=1">'}
CHART = {"data": {"values": [{"a": "Kettle"}]}, "mark": "bar", "encoding": {"y": {"field": "a"}}}


def cells(total):
    return [
        markdown("# Sales\n## Total\nIt is $x^2$."),
        code("print(total)", printed(total), result({"image/png": base64.b64encode(picture()).decode()})),
        markdown("## Products"),
        code("chart", result({"application/vnd.vegalite.v5+json": CHART})),
        markdown("## Rows"),
        code("frame", result(LONG_TABLE)),
    ]


def test_a_report_is_made_in_the_studio_follows_saves_and_cells_go_with_a_request(studio_page, design, model):
    path = write_notebook(design.workspace.path / "analysis.ipynb", *cells("total-1"))
    write_notebook(path.parent / "shipped/app.ipynb").with_name("voila.json").write_text("{}")
    page, preview = studio_page.show(design).page, studio_page.preview
    page.get_by_role("button", name="Design", exact=False).first.click()
    page.get_by_role("menuitem", name="New design").click()
    expect(page.get_by_role("combobox", name="Notebook")).to_have_value("analysis.ipynb")
    assert studio_page.looks("reports-start") == []
    page.get_by_role("button", name="Make a report").dblclick()
    expect(preview.get_by_text("total-1")).to_be_visible()
    expect(preview.locator("[data-nb-output=vega-lite]")).to_contain_text("Kettle")
    assert design.workspace.slugs() == sorted(["analysis", design.slug])

    write_notebook(
        path, markdown("# Sales\nNew words"), *cells("total-2")[:0:-1], code("later()", execution_count=None)
    )
    expect(preview.get_by_text("total-2")).to_be_visible()
    expect(preview.get_by_text("New words")).to_have_count(0)
    expect(page.get_by_text("Some outputs of analysis.ipynb cannot be shown")).to_be_visible()

    page.get_by_role("button", name="Add notebook cells").click()
    page.get_by_role("checkbox", name="Cell 6").check()
    page.get_by_text("Exactly what will be sent").click()
    expect(page.locator(".cells-preview pre")).to_contain_text("print(total)")
    expect(page.locator(".cells-preview pre")).not_to_contain_text("total-2")
    page.get_by_role("checkbox", name="Also send their outputs").check()
    expect(page.locator(".cells-preview pre")).to_contain_text("total-2")
    assert studio_page.looks("reports-cells") == []
    page.get_by_role("button", name="Add to the request").click()
    expect(page.locator(".added-cells")).to_have_text("analysis.ipynb: cell 6, with outputs")
    assert studio_page.looks("reports-added") == []
    model.play(say("It is the total."))
    page.locator(".chat-foot textarea").fill("What is this?")
    page.keyboard.press("Enter")
    expect(page.get_by_text("It is the total.")).to_be_visible()
    expect(page.locator(".added-cells")).to_have_count(0)
    expect(page.get_by_text("analysis.ipynb: cell 6, with outputs")).to_be_visible()
    assert "total-2" in json.dumps(model.requests)

    page.get_by_role("button", name="Rebuild the page").click()
    expect(preview.get_by_text("New words")).to_be_visible()
    expect(preview.get_by_text("This cell has not been run")).to_be_visible()
    assert studio_page.in_preview("document.title") == "Sales"

    path.rename(path.with_name("final.ipynb"))
    expect(page.get_by_role("combobox", name="Notebook")).to_have_value("final.ipynb")
    studio_page.screenshot("reports-renamed")
    page.get_by_role("button", name="Use this notebook").click()
    expect(page.get_by_text("Some outputs of final.ipynb cannot be shown")).to_be_visible()
    assert studio_page.errors == []


def test_exported_slides_take_keys_at_once_and_scale_their_pictures(studio_page, ws):
    chart = result({"image/png": base64.b64encode(picture()).decode()}) | {"metadata": {"image/png": {"width": 200}}}
    path = write_notebook(ws.path / "analysis.ipynb", markdown("# Sales"), code("plot()", chart), markdown("## Two"))
    page = studio_page.page
    page.goto(ws.adopt(path, slides=True).export(ws.path / "deck.html", data="results").path.as_uri())
    slides = page.frame_locator("iframe").locator(".slide")
    expect(slides).to_have_count(3)
    studio_page.eventually(lambda: slides.first.evaluate("() => document.hasFocus()"))
    page.keyboard.press("ArrowDown")
    expect(slides.first).not_to_be_in_viewport(ratio=0.01)
    expect(slides.nth(1)).to_be_in_viewport(ratio=0.99)
    for key, shown in (("ArrowRight", 2), ("ArrowLeft", 1), ("ArrowLeft", 0), ("ArrowRight", 1)):
        page.keyboard.press(key)
        expect(slides.nth(shown)).to_be_in_viewport(ratio=0.99)
    image, shares = slides.locator("img[style*=nb-width]"), []
    for width in (960, 1920):
        page.set_viewport_size({"width": width, "height": width * 9 // 16})
        expect(slides.first).to_have_css("width", f"{width}px")
        shares.append(image.bounding_box()["width"] / width)
    assert shares[0] == pytest.approx(shares[1], rel=0.02)


def test_a_report_prints_whole_on_a4_and_slides_one_to_a_page(ws):
    wide = code("wide", result({"text/html": f'<table class="dataframe"><tr>{COLUMNS}</table>'}))
    written = markdown("".join(f"|heading{number}" for number in range(20)) + "\n" + "|-" * 20)
    path = write_notebook(ws.path / "analysis.ipynb", *cells("total-1"), wide, written)
    words = ("total-1", "Kettle", "row-0", "row-89", "2024-07-01", "column-29", "heading19")
    report = ws.adopt(path, "report")
    sheets = PdfReader(report.export(ws.path / "report.pdf", data=True).path).pages
    text = "".join(sheet.extract_text() for sheet in sheets)
    assert [word for word in words if word not in text] == []
    assert text.count("label") > 1  # The wide table goes on below itself.
    assert {round(sheet.mediabox.height / sheet.mediabox.width, 2) for sheet in sheets} == {1.41}
    assert b"total-1" not in report.export(ws.path / "sample.html").path.read_bytes()

    made = ws.adopt(path, "deck", slides=True).export(ws.path / "deck.pdf", data=True)
    slides = PdfReader(made.path).pages
    assert [slide.extract_text().split()[0] for slide in slides] == ["Sales", "Total", "Products", *["Rows"] * 6]
    text = "".join(slide.extract_text() for slide in slides)
    assert [word for word in words if word not in text] == []
    assert {(slide.mediabox.width, slide.mediabox.height) for slide in slides} == {(960, 540)}
    assert made.notes == []

    write_notebook(path, markdown(f"# Sales\n## Essay\n{'W' * 3000}\n\n" + "A paragraph is divided. " * 120))
    essay = ws.adopt(path, "essay", slides=True).export(ws.path / "essay.pdf")
    assert essay.notes == ["Slide 2 holds more than fits, and is cut off."]
