import pytest

from design_studio_nb.source.cascade import page_rules
from design_studio_nb.source.follow import follow
from design_studio_nb.source.html import parse_html
from design_studio_nb.source.references import html_splices, resolve, rewrite_css
from design_studio_nb.source.text import splice


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        ("h1", "<H1\nid=a>😀 &amp; b</H1 >"),
        ("li", "<li>one <b>1</b> < 2"),
        ("li + li", "<li>two<br>"),
        ("tbody", "<tr><td>x"),
        ("img", "<img alt='>'>"),
        ("p", "<p>last\nline"),
    ],
)
def test_an_elements_range_is_its_text_as_written(selector, expected, newline):
    text = "😀\n<H1\nid=a>😀 &amp; b</H1 ><ul>\n<li>one <b>1</b> < 2\n<li>two<br></ul><table><tr><td>x</table>"
    page = parse_html((text + "<img alt='>'>after<p>last\nline\n").replace("\n", newline).encode("utf-8-sig"))
    assert page.text[slice(*page.outer(page.select(selector)[0]))] == expected.replace("\n", newline)


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("<p>a<p k>b", "<p>new<p>a<p k>b", "b"),
        ("<p>a</p><p k>b</p><p>c</p>", "<p>a</p><p>changed</p><p>c</p>", "changed"),
        ("<p>a</p><p k>b</p><p>c</p>", "<p>a</p><p>c</p>", None),
        ("<p>a</p><p k>b</p>", "<p k>b</p><p>a</p>", "b"),
        ("<p k>b</p>", "<section><div><p k>b</p></div></section>", "b"),
        ("<p>x</p><p k>x</p><p>x</p>", "<p>x</p><p>y</p><p>x</p>", "y"),
        ("<div><p k>a</div><div><p>b</div>", "<div><p>b</div>", None),
        ("<p k>a</p><p>b</p>", "<p>b</p><p>c</p>", None),
    ],
)
def test_following_finds_the_same_element_or_none(before, after, expected):
    old, new = parse_html(before.encode()), parse_html(after.encode())
    found = follow(old.select("[k]")[0], old, new)
    assert (found and found.text) == expected


def test_rules_come_in_cascade_order_with_files_lines_and_conditions():
    files = {
        "css/a.css": b"@import url('b.css') print;\r\n/* } */ a { color: red;\r\n &:hover, b { top: 0 } }",
        "css/b.css": b"@import 'a.css'; @keyframes k { to { top: 0 } }\n@supports (top: 0) { i{} }",
    }
    page = parse_html(b"<link rel=stylesheet href=../css/a.css>\n<style media=screen>\np{top:0}</style>")
    rules = page_rules(page, "html/index.html", files.get)
    assert [(rule.file, rule.line, rule.selector, rule.conditions) for rule in rules] == [
        ("css/b.css", 2, "i", ("@media print", "@supports (top: 0)")),
        ("css/a.css", 2, "a", ()),
        ("css/a.css", 3, ":is(a):hover, :is(a) b", ()),
        ("html/index.html", 3, "p", ("@media screen",)),
    ]
    assert [rules[2].text, rules[3].text] == ["&:hover, b { top: 0 }", "p{top:0}"]


def test_rewriting_changes_addresses_and_nothing_else():
    css = '@import "a";/* url(no) */b{content:"url(no)";background:URL( b ),image-set("c" 1x)}'
    assert rewrite_css(css, str.upper) == (
        '@import url("A");/* url(no) */b{content:"url(no)";background:url("B"),image-set(url("C") 1x)}'
    )
    page = parse_html(b"<img SRC=a srcset='b 1x, c,d 2x'><script>makeURL(x); url(y)</script><p style='top:url(e)'>")
    assert splice(page.text, html_splices(page, lambda _, address: address.upper())) == (
        '<img src="A" srcset="B 1x, C,D 2x"><script>makeURL(x); url(y)</script><p style="top:url(&quot;E&quot;)">'
    )


@pytest.mark.parametrize(
    ("address", "expected"),
    [("../a%20b.css?v=1#x", "a b.css"), ("/a.css", "a.css"), ("//cdn/a.css", None), ("data:,x", None), ("b", "p/b")],
)
def test_addresses_resolve_to_design_paths(address, expected):
    assert resolve(address, "p/index.html") == expected
