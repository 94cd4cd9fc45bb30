"""Pictures and files with real figures, and the mark on those without."""

import io

import pandas as pd
import pytest
from PIL import Image
from pypdf import PdfReader

from design_studio_nb import InvalidInputError, NotFoundError
from tests.support.sales import PAGE, sales

MARK_COLOUR = (253, 230, 138)
REPORT = """<!doctype html><h1>Report</h1><table><thead><tr><th>Heading</th></tr></thead><tbody>
<tr data-nb-rows="t"><td><p>Begins <b data-nb-value=".n"></b></p><p>Ends <b data-nb-value=".n"></b></p></td></tr>
</tbody></table><style>p{height:70px}</style>"""


def sheets(made):
    return [" ".join(sheet.extract_text().split()) for sheet in PdfReader(made.path).pages]


def colours(png):
    return {colour for _, colour in Image.open(io.BytesIO(png)).convert("RGB").getcolors(2**24)}


def is_marked(png):
    return MARK_COLOUR in colours(png)


@pytest.fixture
def shop(adopt):
    design = adopt({"index.html": PAGE.replace("Sample data", "")})
    design.bind(sales=pd.DataFrame(sales(units=(1000, 84292, 20))))
    return design


def test_a_picture_has_the_real_figures_or_is_marked(shop, tmp_path):
    shop.edit("index.html", "</main>", '<div data-nb-table="sales"><b data-nb-column="units">Sold</b></div></main>')
    [real] = sheets(shop.export(tmp_path / "a.pdf", data=True, inputs={"region": ["Item south"]}))
    assert [text in real for text in ("85,312", "Item b 84292", "Item a", "Sample data")] == [True, True, False, False]
    assert [text in real for text in ("Sold", "Download CSV")] == [True, False]
    [made_up] = sheets(shop.export(tmp_path / "b.pdf"))
    assert ("Sample data" in made_up, "84292" in made_up) == (True, False)
    assert not is_marked(shop.export(tmp_path / "a.png", data=True).path.read_bytes())
    pictures = [shop.export(tmp_path / "b.png").path.read_bytes(), shop.capture().png]
    assert all(map(is_marked, [*pictures, shop.capture(selector="#total").png]))


def test_a_png_has_every_column_of_a_table_and_none_of_its_buttons(adopt, tmp_path):
    table = f'<div data-nb-table="t"><b data-nb-column="n">{"Long " * 60}</b><b data-nb-column="last">Last</b></div>'
    style = ".nb-field{background:#f0f!important}td+td{background:#0ff}"
    design = adopt({"index.html": f"<!doctype html><style>{style}</style>{table}"})
    design.bind(t=pd.DataFrame({"n": range(30), "last": 1}))
    pictures = [design.export(tmp_path / "a.png", data=True).path.read_bytes(), design.capture().png]
    assert [(255, 0, 255) in colours(png) for png in pictures] == [False, True]
    assert [(0, 255, 255) in colours(png) for png in pictures] == [True, False]


def test_one_binding_with_stand_ins_marks_the_whole_picture(shop, tmp_path):
    shop.edit("index.html", "</main>", '<i data-nb-value="goal"></i></main>')
    shop.bind(goal=40)
    shop.data.bound = {"sales": shop.data.bound["sales"]}  # As after a restart in which only one was bound again
    made = shop.export(tmp_path / "a.png", data=True)
    assert is_marked(made.path.read_bytes())
    assert made.notes == ["It shows stand-ins for goal, and is marked as sample data."]
    with pytest.raises(NotFoundError, match="has not bound goal"):
        shop.export(tmp_path / "a.html", data=True)


def test_a_long_report_breaks_between_its_rows(adopt, tmp_path):
    design = adopt({"index.html": REPORT})
    design.bind(t={"n": list(range(30))})
    found = sheets(design.export(tmp_path / "a.pdf", data=True))
    assert len(found) > 2
    assert sum(text.count("Begins") for text in found) == 30
    for number, text in enumerate(found, 1):
        assert text.count("Begins") == text.count("Ends")
        assert "Heading" in text
        assert f"{number} / {len(found)}" in text


def test_what_cannot_be_exported_truly_is_refused(shop, tmp_path):
    shop.widget().feed(lambda rate: {"sales": pd.DataFrame(sales(units=[rate] * 3))})
    refusals = {
        "loaded for rate=2": {"data": True, "inputs": {"rate": 3}},
        "no input 'regoin'": {"data": True, "inputs": {"regoin": "x"}},
        "holds one value": {"inputs": {"region": ["a", "b"]}},
        "data takes True": {"data": "rows"},
    }
    for reason, options in refusals.items():
        with pytest.raises(InvalidInputError, match=reason):
            shop.export(tmp_path / "a.html", **options)
    shop.write("queries/named.sql", "select json_array_length('[1]') as n from sales where name = $text")
    shop.edit("index.html", "</main>", '<input data-nb-input="text"><i data-nb-value="named.n"></i></main>')
    with pytest.raises(InvalidInputError, match=r"queries/named\.sql cannot run in a browser"):
        shop.export(tmp_path / "a.html", data=True)
    assert not (tmp_path / "a.html").exists()


def test_rows_of_a_failed_feed_never_stand_under_the_new_choice(adopt, tmp_path):
    body = '<input type="number" data-nb-input="n" value="1"><p>For <output data-nb-input="n"></output>: '
    design = adopt({"index.html": body + '<b data-nb-value="share"></b>'})
    app = design.widget()
    app.feed(lambda n: {"share": 60 // n})
    app.inputs.n = 2
    with pytest.raises(ZeroDivisionError):
        app.inputs.n = 0
    assert "For 2: 30" in sheets(design.export(tmp_path / "a.pdf", data=True))[0]
    with pytest.raises(InvalidInputError, match="under every choice"):
        design.ship(tmp_path / "app", data=True)

    app.inputs.n = 3
    app.feed(lambda n: {"double": 2 * n})
    with pytest.raises(ZeroDivisionError):
        app.inputs.n = 0
    with pytest.raises(InvalidInputError, match="loaded for n=0, and others for 3"):
        design.export(tmp_path / "a.pdf", data=True)


def test_an_export_takes_several_choices_for_a_charts_input(adopt, tmp_path):
    total = """<b data-nb-value="sum(t.n)" data-nb-query='{"where":{"kind":{"input":"kind"}}}'></b>"""
    design = adopt({"index.html": f'{total}<div data-nb-chart="t" data-nb-x="kind" data-nb-filter="kind"></div>'})
    design.bind(t={"kind": ["a", "b", "c"], "n": [1000, 200, 30]})
    assert "1030" in sheets(design.export(tmp_path / "a.pdf", data=True, inputs={"kind": ["a", "c"]}))[0]
