import base64
import json

import pandas as pd
import pytest
import turbohtml

from design_studio_nb.reports.splitting import columns, split_html
from tests.support.notebooks import code, markdown, printed, result, write_notebook
from tests.support.populated_workspace import picture

CHART = result({"image/png": base64.b64encode(picture()).decode()})


@pytest.fixture
def deck(ws):
    def made(*cells):
        return ws.adopt(write_notebook(ws.path / "analysis.ipynb", *cells), slides=True)

    ws.path.mkdir()
    return made


def slides(design):
    return turbohtml.parse(design.read("html/index.html")).select("section.slide")


def texts(design):
    return [" ".join(slide.text.split()) for slide in slides(design)]


def figures(design):
    return [[item.attr("data-nb-figure") for item in slide.select("[data-nb-figure]")] for slide in slides(design)]


def shown(design, name):
    return [output["content"] for output in json.loads(design.data.bound[name].figure.content)]


def test_short_outputs_share_a_slide_with_the_chart_and_the_text(deck):
    total = result({"text/plain": "np.int64(703)"})
    made = deck(
        markdown("# T\n## Rate"), code("a", printed("11%")), code("b", CHART), code("c", total), markdown("Flat.")
    )
    assert figures(made) == [[], ["out_rate", "out_rate_3", "out_rate_2"]]
    assert shown(made, "out_rate_3") == ['<pre class="wraps">703</pre>']
    assert (made.slug, made.title) == ("analysis-slides", "T (slides)")


def test_each_chart_of_a_loop_gets_a_slide_with_its_label_and_one_more_offers_a_rebuild(deck, ws):
    def cells(*names):
        return markdown("# T\n## Sites"), code("loop", *(item for name in names for item in (printed(name), CHART)))

    made = deck(*cells("North", "South"))
    assert figures(made) == [[], ["out_sites_slide_1"], ["out_sites_slide_2"]]
    assert "South" in shown(made, "out_sites_slide_2")[0]
    assert "South" not in made.read("html/index.html")
    write_notebook(ws.path / "analysis.ipynb", *cells("North", "Southwest"))
    assert not made.notebook.status().outdated
    write_notebook(ws.path / "analysis.ipynb", *cells("North", "South", "East"))
    assert made.notebook.status().outdated
    made.notebook.rebuild()
    assert "East" in shown(made, figures(made)[3][0])[0]


def test_a_long_table_leaves_no_room_for_text_that_a_shorter_one_has(deck):
    def layout(rows):
        table = result({"text/html": pd.DataFrame([["A wide cell of text"] * 5] * rows).to_html()})
        return figures(deck(markdown("# T\n## A"), code("a", printed("1")), code("b", printed("2")), code("c", table)))

    assert layout(12)[1:] == [["out_a", "out_a_2", "out_a_3"]]
    assert layout(20)[1:] == [["out_a", "out_a_2"], ["out_a_3"]]


def test_a_short_output_that_grows_offers_a_rebuild(deck, ws):
    made = deck(markdown("# T"), code("a", printed("One")))
    write_notebook(ws.path / "analysis.ipynb", markdown("# T"), code("a", printed("Line\n" * 20)))
    assert made.notebook.status().outdated


def test_long_code_is_divided_and_keeps_every_line(deck):
    source = "\n".join(['text = """', *(f"  line {number} < 5" for number in range(30)), '"""'])
    listings = [slide.select_one("pre") for slide in slides(deck(markdown(f"# T\n## A\n```python\n{source}\n```")))[1:]]
    assert len(listings) == 3
    assert "\n".join(listing.text for listing in listings) == source


def test_a_long_list_goes_on_with_its_numbers(deck):
    made = deck(markdown("# T\n## Steps\n" + "\n".join(f"{number}. Step" for number in range(1, 21))))
    lists = [slide.select_one("ol") for slide in slides(made)[1:]]
    assert [(item.attr("start"), len(item.select("li"))) for item in lists] == [("1", 10), ("11", 10)]


def test_what_introduces_something_stays_with_it_and_a_last_rule_makes_no_slide(deck):
    points = "\n".join(["- Point"] * 9)
    made = deck(
        code("import x", printed("1.0")),
        markdown("# T\nBy Priya"),
        markdown(f"## A\nOne\n\nTwo\n\n**Summary**\n{points}\n## B"),
        code("chart", CHART),
        markdown("#### Aside\n- [x] Done\n\n---"),
    )
    assert texts(made) == ["T By Priya", "", "A One Two", "A Summary" + " Point" * 9, "B", "B Aside ☑ Done"]


def test_each_part_of_a_table_has_its_head_and_its_outer_index():
    index = pd.MultiIndex.from_product([["a", "b"], ["x", "y"], [1, 2, 3]])
    parts = split_html(pd.DataFrame({"n": range(12)}, index).to_html(), 4)
    tables = [turbohtml.parse_fragment(part) for part in parts]
    assert [table.select_one("thead").text.split() for table in tables] == [["n"]] * 3
    firsts = [
        [(cell.text, cell.attr("rowspan")) for cell in table.select("tbody tr:first-child th")] for table in tables
    ]
    assert firsts[1:] == [[("a", "2"), ("y", "2"), ("2", None)], [("b", "4"), ("x", "1"), ("3", None)]]
    assert [cell.text for table in tables for cell in table.select("td")] == list(map(str, range(12)))


@pytest.mark.parametrize("sentence", ["It is **bold. Still** $x^2$ and [a. link](#a) too. ", "销售额上升了。", "word "])
def test_a_long_paragraph_goes_on_with_its_markup_and_loses_nothing(deck, sentence):
    def paragraphs(times):
        return [slide.select_one("p") for slide in slides(deck(markdown("# T\n## A\n" + sentence * times)))[1:]]

    [one], parts = paragraphs(1), paragraphs(times := 1500 // len(sentence) * 2)
    assert len(parts) > 1
    assert all(400 < columns(part.text) <= 840 for part in parts)
    assert "".join("".join(part.text for part in parts).split()) == "".join(one.text.split()) * times
    assert all(part.text.rstrip().endswith((".", "。", "word")) for part in parts)
    for tag in ("a", "math"):
        assert sum(len(part.select(tag)) for part in parts) == len(one.select(tag)) * times


FRAME = pd.DataFrame({"clinic": ["North", "Southwest"] * 30, "visits": range(60)})


@pytest.mark.parametrize(
    ("text", "head"),
    [
        (FRAME.to_string(), 1),
        (FRAME.to_string(index=False), 1),
        ("Visits:\n" + FRAME.to_string(), 2),
        (pd.crosstab(FRAME.visits, FRAME.clinic).to_string(), 2),
        ("| a | b |\n|---|---|\n" + "| x | y |\n" * 60, 2),
        ("".join(f"Epoch {number:2}: loss 0.5\n" for number in range(60)), 0),
        ("Starting\n" + "".join(f"Epoch {number:2}: loss 0.5\n" for number in range(60)), 0),
    ],
)
def test_a_printed_table_repeats_its_header_and_a_log_repeats_nothing(text, head):
    lines = text.rstrip("\n").split("\n")
    parts = [turbohtml.parse_fragment(part).text.split("\n") for part in split_html(f"<pre>{text}</pre>", 27)]
    assert [part[:head] for part in parts] == [lines[:head]] * 3
    assert [line for part in parts for line in part[head:]] == lines[head:]


def test_a_header_row_outside_a_table_head_is_repeated():
    parts = split_html(f"<table><tr><th>Name{'<tr><td>x' * 6}</table>", 4)
    assert [turbohtml.parse_fragment(part).text.split() for part in parts] == [["Name", "x", "x", "x"]] * 2


def test_bare_addresses_are_links_and_file_names_are_not(deck):
    text = "See https://a.org/_x_?a=1&b=2. (www.b.org/c) 见https://c.cn/d，好 me@d.org setup.py df.info `http://e.org`"
    links = slides(deck(markdown(f"# T\n## A\n{text}")))[1].select("a")
    expected = ["https://a.org/_x_?a=1&b=2", "http://www.b.org/c", "https://c.cn/d", "mailto:me@d.org"]
    assert [link.attr("href") for link in links] == expected


def test_a_list_item_that_is_too_long_goes_on_without_a_number(deck):
    made = deck(markdown(f"# T\n## A\n1. One\n2. {'It goes on. ' * 100}\n3. Three"))
    lists = [item for slide in slides(made) for item in slide.select("ol")]
    assert [item.attr("start") for item in lists if not item.attr("style")] == ["1", "2", "3"]
    assert [item.text.count("It goes on.") for item in lists] == [0, 50, 50, 0]
