import pytest

from design_studio_nb import InvalidInputError
from design_studio_nb.source.declarations import remove_declaration, rule_block, set_declaration
from design_studio_nb.source.text import splice


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a{color:red}", "a{color:blue}"),
        ("a{top:0}", "a{top:0;color:blue}"),
        ("a { top: 0; }", "a { top: 0; color: blue; }"),
        ("a {\r\n\ttop: 0; /* 😀 */\r\n}", "a {\r\n\ttop: 0; /* 😀 */\r\n\tcolor: blue;\r\n}"),
        ("a {\n}", "a {\n  color: blue;\n}"),
        ("a{COLOR : red !important;color:tan}", "a{COLOR : blue !important;color:tan}"),
        ("a{b:hover{color:red}top:0}", "a{b:hover{color:red}top:0;color:blue}"),
        ('a{content:";color:red"}', 'a{content:";color:red";color:blue}'),
    ],
)
def test_setting_keeps_the_formatting(before, after):
    assert splice(before, [set_declaration(before, rule_block(before, 0, len(before)), "color", "blue")]) == after


def test_removing_takes_the_line():
    text = "a {\n  color: red;\n  top: 0;\n}"
    assert splice(text, remove_declaration(text, rule_block(text, 0, len(text)), "color")) == "a {\n  top: 0;\n}"


@pytest.mark.parametrize("value", ["", "red;top:0", "red}", "rgb(0", '"a', "a /*", "a\\", "'</style>'", "a!important"])
def test_a_value_cannot_leave_its_declaration(value):
    with pytest.raises(InvalidInputError):
        set_declaration("", (0, 0), "color", value)
