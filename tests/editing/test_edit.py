import random

import pytest

from design_studio_nb import ConflictError, InvalidInputError
from design_studio_nb.source import markup
from design_studio_nb.source.html import parse_html
from tests.support.pages import AWKWARD_PAGES, real_pages

CSS = """:root { --ink: #111; --line: #ccc; --w: 1px }
body { color: var(--ink) }
.card p { margin: 0; border: var(--w) solid var(--line) }
p { font-size: 12px; padding: 4px !important }
@media (max-width: 500px) { .card p { font-size: 10px } }
"""
PAGE = "<link rel=stylesheet href=a.css><div class=card><p id=a>One</p><p>Two</p></div>"


@pytest.fixture
def styled(adopt):
    return adopt({"index.html": PAGE, "a.css": CSS})


@pytest.mark.parametrize(
    ("before", "text", "after"),
    [
        ("<p>\r\n  Old\r\n</p>", r"a<b & $& \1", "<p>\r\n  a&lt;b &amp; $&amp; \\1\r\n</p>"),
        ("<p>&copy; one\n  two old</p>", "© one two new", "<p>&copy; one\n  two new</p>"),
        ("<p>😀<p id=next>x", "😀😀", "<p>😀😀<p id=next>x"),
        ("<p><i class=icon></i> Old<!-- c --></p>", "New", "<p><i class=icon></i> New<!-- c --></p>"),
        ("<p>a <b>b</b></p>", "c", "<p>c</p>"),
        ("<p>a &</p>", "a &amp", "<p>a &amp;amp</p>"),
        ("<p></p>", "a", "<p>a</p>"),
    ],
)
def test_text_changes_only_the_bytes_meant(adopt, before, text, after):
    design = adopt({"index.html": before})
    design.elements("p")[0].set_text(text)
    assert design.read_bytes("index.html") == after.encode()


@pytest.mark.parametrize(
    ("mark", "encoding", "written"),
    [("\ufeff", "utf-8", "é😀"), ("\ufeff", "utf-16-le", "é😀"), ("", "cp1252", "é&#128512;")],
)
def test_the_encoding_and_byte_order_mark_stay(adopt, mark, encoding, written):
    page = mark + "<meta charset=windows-1252><p>{}</p>café"
    design = adopt({"index.html": page.format("a").encode(encoding)})
    design.element("p").set_text("é😀")
    assert design.read_bytes("index.html") == page.format(written).encode(encoding)


@pytest.mark.parametrize(
    ("before", "value", "after"),
    [
        ("<a title='x'>", 'it\'s "a" <&', "<a title='it&#39;s \"a\" &lt;&amp;'>"),
        ("<a TITLE = x b>", "y", "<a TITLE = y b>"),
        ("<a title=x>", "y z", '<a title="y z">'),
        ("<a title>", "y", '<a title="y">'),
        ("<a b='1'/>", "y", "<a b='1' title='y'/>"),
        ('<a\n title="x"\n b>', None, "<a\n b>"),
        ('<a title="x"b>', None, "<a b>"),
    ],
)
def test_attributes_keep_their_quoting(adopt, before, value, after):
    design = adopt({"index.html": before})
    design.element("a").set_attribute("title", value)
    assert design.read("index.html") == after


def test_structure_edits_keep_indentation_and_tell_twins_apart(adopt):
    design = adopt({"index.html": "<ul>\r\n\t<li id=a>A\r\n\t<li>B</li>\r\n</ul>"})
    first, second = design.elements("li")
    copy = first.duplicate()
    twin = second.duplicate()
    assert design.read("index.html") == "<ul>\r\n\t<li id=a>A\r\n\t<li>A\r\n\t<li>B</li>\r\n\t<li>B</li>\r\n</ul>"
    second.remove()
    twin.set_text("C").move(-2)
    copy.set_text("D")
    assert design.read("index.html") == "<ul>\r\n\t<li>C</li>\r\n\t<li id=a>A\r\n\t<li>D\r\n</ul>"
    with pytest.raises(ConflictError, match="Select it again"):
        second.set_text("gone")


@pytest.mark.parametrize(
    ("page", "edit", "reason"),
    [
        ("<table><tr><td>a</table>", lambda d: d.element("tbody").set_attribute("id", "x"), "no tag for it"),
        ("<b>a<p>b</b>c</p>", lambda d: d.element("body > b").remove(), "cannot be placed exactly"),
        ("<img>", lambda d: d.element("img").set_text("x"), "shows no text"),
        ("<p>", lambda d: d.element("p").set_attribute("a onclick", "x"), "not an attribute name"),
        ("<p>", lambda d: d.element("p").set_style(top="0", color="reddish"), "not a valid color"),
        ("<p>", lambda d: d.element("p").set_style(width="12"), "not a valid width"),
        ("<p>", lambda d: d.element("p").set_style(color="red", scope="token"), "No single token"),
        ("<p>", lambda d: d.element("p").move(1), "cannot move"),
    ],
)
def test_a_refused_edit_gives_its_reason_and_writes_nothing(adopt, page, edit, reason):
    design = adopt({"index.html": page})
    with pytest.raises(InvalidInputError, match=reason):
        edit(design)
    assert (design.read("index.html"), len(design.history)) == (page, 1)


def test_the_last_row_takes_its_implied_tbody_with_it(adopt):
    design = adopt({"index.html": "<table><tr><td>a</table>"})
    design.element("tr").remove()
    assert design.read("index.html") == "<table></table>"


def test_an_elements_style_is_important_only_where_it_must_be(styled):
    element = styled.element("#a").set_style(color="red", padding_top="0")
    assert element.attributes["style"] == "color: red; padding-top: 0 !important"
    assert len(styled.history) == 2
    element.set_style(color=None, padding_top=None)
    assert styled.read("index.html") == PAGE


def test_a_rule_change_goes_where_it_wins_at_the_viewport(styled):
    styled.element("#a").set_style(font_size="9px", scope="rule", viewport="phone")
    styled.element("#a").set_style(font_size="20px", margin_top="1px", scope="rule")
    expected = CSS.replace("10px", "9px").replace("12px", "20px").replace("--line) }", "--line); margin-top: 1px }")
    assert styled.read("a.css") == expected
    styled.element("#a").set_style(margin="3px", scope="rule", rule="p")
    assert "margin: 3px !important" in styled.read("a.css")
    with pytest.raises(InvalidInputError, match="cannot win"):
        styled.element("#a").set_style(margin="0").set_style(margin="1px", scope="rule")


def test_a_token_is_found_through_inheritance_and_shorthands(styled):
    styled.element("#a").set_style(color="teal", border_color="tan", scope="token")
    assert styled.read("a.css") == CSS.replace("#111", "teal").replace("#ccc", "tan")


@pytest.mark.parametrize("data", [*real_pages().values(), *AWKWARD_PAGES.values()], ids=[*real_pages(), *AWKWARD_PAGES])
def test_an_edit_changes_no_byte_outside_its_range(data):
    data = data if isinstance(data, bytes) else data.encode()
    page = parse_html(data)
    written = [element for element in page.select("body *") if page.start_tag(element)]
    for element in random.Random(1).sample(written, min(len(written), 25)):
        edits = [(markup.set_attribute(page, element, "data-x", "<\"'&"), page.start_tag(element))]
        if markup.text_nodes(element) and element.tag not in ("script", "style", "template", "noscript"):
            edits.append((markup.set_text(page, element, "<&😀", 0), page.inner(element)))
        for edited, (start, end) in edits:
            head = page.file.encode(page.text[:start])
            assert edited != data
            assert edited.startswith(head)
            assert edited[len(head) :].endswith(page.text[end:].encode())


def test_knobs_are_typed_and_link_both_ways(design):
    import ipywidgets

    kinds = [design.knobs[name].kind for name in ("--bg", "--radius", "--font-body", "--label-case", "--ease")]
    assert kinds == ["color", "number", "font", "choice", "text"]
    before, slider = design.read("css/token.css"), ipywidgets.FloatSlider(10)
    ipywidgets.link((slider, "value"), (design.knobs.widget("--radius"), "value"))
    slider.value = 3
    slider.value = 4
    assert design.read("css/token.css") == before.replace("--radius: 10px", "--radius: 4px")
    design.history.restore("r1")
    assert slider.value == 10
    assert len(design.knobs.widget().children) == len(design.knobs.all())
    with pytest.raises(InvalidInputError, match="is a colour"):
        design.knobs.set("--bg", "12px")


def test_two_edits_in_a_table_without_a_tbody_each_land_on_their_own_cell(adopt):
    design = adopt({"index.html": "<table><tr><td>a<td>b<tr><td>c</table>"})
    first, _, last = design.elements("td")
    first.duplicate()
    last.set_text("C")
    assert design.read("index.html") == "<table><tr><td>a<td>a<td>b<tr><td>C</table>"


def test_font_names_get_the_quotes_that_they_need(adopt):
    css = ":root { --text: Georgia, serif; --font-title: var(--text); --font-style: italic }"
    design = adopt({"index.html": f"<style>{css}</style><h1>Hi</h1>"})
    design.knobs.set("--font-title", "Press Start 2P")
    design.knobs.set("--text", "Source Sans 3, 'A B', Open Sans, serif")
    design.knobs.set("--font-style", "oblique 10deg")
    expected = ['"Source Sans 3", "A B", Open Sans, serif', '"Press Start 2P"', "oblique 10deg"]
    assert [knob.value for knob in design.knobs] == expected
    assert "Exo 2&quot;" in design.element("h1").set_style(font_family="Exo 2").html
    for wrong in ("12px", "Inter,"):
        with pytest.raises(InvalidInputError, match="not a list of fonts"):
            design.knobs.set("--text", wrong)


def test_breaks_and_text_for_an_emptied_element(adopt):
    design = adopt({"index.html": "<p>one\n  two</p><button><i></i></button>"})
    design.element("p").set_text("one\n<two>", breaks=True)
    design.element("button").set_text("Go\non", 0, breaks=True)
    assert design.read("index.html") == "<p>one<br>&lt;two&gt;</p><button><i></i>Go<br>on</button>"
