"""Seeded random pages and sheets, well formed or not, through the splicers and the reference rewriter."""

import os
import random
from contextlib import suppress

import pytest
import tinycss2

from design_studio_nb import InvalidInputError
from design_studio_nb.core.preview.packing import MARK, pack_file, pack_page
from design_studio_nb.core.preview.serve import STAMP, served_page
from design_studio_nb.source import markup
from design_studio_nb.source.css import parse_css
from design_studio_nb.source.declarations import declarations, remove_declaration, rule_block, set_declaration
from design_studio_nb.source.html import attributes, parse_html
from design_studio_nb.source.outline import outline
from design_studio_nb.source.references import html_splices, relative_address, resolve, rewrite_css
from design_studio_nb.source.text import Text, replace_once, splice

ROUNDS = int(os.environ.get("PROPERTY_ROUNDS", 150))
SPACES = [" ", "\n", "\r\n", "\r", "\t", "\f", ""]
WORDS = ["a", "é", "😀", "名", "&amp;", "&", "<", ">", '"', "'", "$&", "\\1", " ", "\u2028", "\x85", "&#x1F600;"]
ADDRESSES = ["a.png", "../b.css", "/c.js", "é%20x.svg#i", "d.png?x=1&y=2", "#top", "https://h.example/e", "data:,x", ""]
TAGS = ["div", "P", "b", "a", "li", "ul", "table", "tr", "td", "svg", "image", "img", "pre", "select", "option", "form"]
TAGS += ["template", "textarea", "link", "h1", "body", "button", "br"]
CSS = ["url(@)", 'url("@")', "URL( '@' )", '@import "@";', 'image-set("@" 1x)', "/* url(no.png) */", '"url(no.png)"']
CSS += ["a{", "}", "(", ")", ";", ":", "color:red", "--x:{b:c}", "é😀", "\\", "'", "@media print{", "!important"]
SCRIPTS = [
    'import a from "./a.js"',
    'import("./é.js")',
    "import.meta.url",
    'location.href = "😀"',
    "makeURL(x)",
    "{",
    "`",
]


def some(chance, pieces, most=6):
    return "".join(chance.choice(pieces) + chance.choice(SPACES) for _ in range(chance.randint(0, most)))


def sheet(chance):
    return some(chance, CSS, 14).replace("(@", "(a.png").replace('"@', '"/b.png').replace("'@'", "'é c.png'")


def element(chance, depth):
    tag, names = chance.choice(TAGS), chance.choices(["src", "HREF", "class", "id", "srcset", "hidden", "onclick"], k=2)
    written = "".join(
        chance.choice([' {}="{}"', "\r\n{} = '{}'", " {}={}", " {}"]).format(n, chance.choice(ADDRESSES)) for n in names
    )
    inside = [element(chance, depth - 1) for _ in range(chance.randint(0, depth))]
    inside += [some(chance, WORDS), "<!-- <b> -->", f"<style>{sheet(chance)}</style>", "<script>makeURL(x)</script>"]
    return f"<{tag}{written}>{''.join(chance.sample(inside, len(inside) - 2))}" + f"</{tag}>" * (chance.random() < 0.8)


def page(chance):
    text = chance.choice(["", "<!doctype html><title>é</title>"]) + element(chance, 3) + element(chance, 2)
    return text.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"]))


def cases(make):
    for seed in range(ROUNDS):
        print("seed", seed)  # A failure shows the last one.
        yield (chance := random.Random(seed)), make(chance)


def tree(parsed):
    return [(item.tag, len(list(item.ancestors))) for item in parsed.elements]


def test_an_edit_to_markup_is_exact_or_refused():
    done = 0
    for chance, data in cases(page):
        parsed, words = parse_html(data), some(chance, WORDS, 3) + "z"
        number, target = chance.choice(list(enumerate(parsed.elements)))
        with suppress(InvalidInputError):
            after = parse_html(markup.set_attribute(parsed, target, "src", words))
            (start, end), done = parsed.start_tag(target), done + 1
            assert after.elements[number].attr("src").split("\n") == words.replace("\r\n", "\n").replace(
                "\r", "\n"
            ).split("\n")
            assert after.text.startswith(parsed.text[:start])
            assert after.text.endswith(parsed.text[end:])
            assert (after.file.encoding, after.file.bom) == (parsed.file.encoding, parsed.file.bom)
        with suppress(InvalidInputError):
            after = parse_html(markup.set_text(parsed, target, words))
            assert "".join(words.split()) in "".join(after.elements[number].text.split())
        with suppress(InvalidInputError):
            assert len(parse_html(markup.remove(parsed, target)).elements) < len(parsed.elements)
        with suppress(InvalidInputError):
            assert len(parse_html(markup.duplicate(parsed, target)).elements) > len(parsed.elements)
        with suppress(InvalidInputError):
            assert len(parse_html(markup.move(parsed, target, chance.choice([-1, 1]))).elements) == len(parsed.elements)
    assert done > ROUNDS / 3


def test_a_literal_replacement_changes_only_its_match():
    for chance, text in cases(lambda chance: some(chance, WORDS, 12)):
        cut, new = chance.randint(0, len(text)), "".join(chance.choices(WORDS, k=3))
        file = Text.decode(f"{text[:cut]}[old]{text[cut:]}".encode("utf-16"))
        assert file.encode(replace_once(file, "[old]", new)) == f"{text[:cut]}{new}{text[cut:]}".encode("utf-16")


def values(text):
    """Each rule's declarations as another parser of the same text reads them."""
    rules = [rule for rule in tinycss2.parse_stylesheet(text, True, True) if rule.type == "qualified-rule"]
    return [
        {
            d.name: tinycss2.serialize(d.value).strip()
            for d in tinycss2.parse_blocks_contents(rule.content)
            if d.type == "declaration"
        }
        for rule in rules
    ]


def test_a_sheet_read_in_pieces_has_the_rules_and_imports_of_the_whole():
    rules = ["b{c:d}", "@media print{e{f:g}}", "h{i:url(/*)}", "j{k:'}'}", "l{m:(}}", "n{o:url(p{q)}", "/* } */"]
    for _, text in cases(lambda chance: "".join(some(chance, rules, 3) + sheet(chance) for _ in range(3))):
        assert outline(text) == (parse_css(text).rules, parse_css(text).imports)


def test_setting_or_removing_a_declaration_leaves_the_others():
    parts = ["color:red;", "top : 1px ;", "--é:😀;", "/* ; } */", "content:'};';", "b{left:0}", ";", "top:url(a;b);"]
    for chance, body in cases(lambda chance: some(chance, parts) + chance.choice(["", "gap:0", "top:2px /* c */"])):
        text, name = f"x{{top:9px}}\r\na {{{body}}}\fy{{top:9px}}", chance.choice(["top", "--é", "gap", "width"])
        rule = next(rule for rule in parse_css(text).rules if rule.selector == "a")
        block, expected = rule_block(text, rule.start, rule.end), values(text)
        changed = values(splice(text, [set_declaration(text, block, name, "7px")]))
        assert changed[1].pop(name) == "7px"
        expected[1].pop(name, None)
        assert changed == expected == values(splice(text, remove_declaration(text, block, name)))


def addresses_in(text):
    found = []
    assert rewrite_css(text, lambda address: found.append(address) or address) == text
    return found


def test_a_rewritten_sheet_holds_the_new_addresses_and_the_same_rules():
    for chance, text in cases(sheet):
        tail = "".join(chance.choices([*WORDS, "\\", "\n", ")", "</style>"], k=3))
        changed = rewrite_css(text, lambda address, tail=tail: address + tail)
        assert addresses_in(changed) == [address + tail for address in addresses_in(text)]
        assert len(parse_css(changed).rules) == len(parse_css(text).rules)
        assert "</style" not in changed
        for rule in parse_css(text).rules:
            declarations(text, rule_block(text, rule.start, rule.end))


def test_rewriting_a_page_changes_no_element_and_no_script():
    for _, data in cases(page):
        before = parse_html(data)
        after = parse_html(splice(before.text, html_splices(before, lambda _, address: f"{address}'\"<&")).encode())
        assert tree(after) == tree(before)
        assert [item.text for item in after.select("script")] == [item.text for item in before.select("script")]


@pytest.mark.parametrize("prepare", [served_page, lambda data, file: pack_page(file, data, True)[0]])
def test_a_served_page_is_the_same_tree_and_each_stamp_names_its_element(prepare, monkeypatch):
    monkeypatch.setattr("design_studio_nb.core.preview.serve.bundle", lambda _: "")
    for _, data in cases(page):
        before, after = parse_html(data), parse_html(prepare(data, "pages/a.html").encode())
        kept = [item for item in after.elements if "data-settings" not in item.attrs]
        assert [item.tag for item in kept] == [item.tag for item in before.elements]
        for old, new in zip(before.elements, kept, strict=True):
            assert before.elements[int(new.attr(STAMP) or before.number(old))].tag == old.tag
            assert attributes(new).keys() - {STAMP, "crossorigin"} == attributes(old).keys()


def test_packing_marks_each_local_file_and_keeps_a_scripts_other_text():
    for chance, text in cases(sheet):
        packed, found = pack_file("css/a.css", text.encode())
        assert found.needs == [resolve(address, "css/a.css") for address in addresses_in(text)]
        assert (packed.text or text).count(MARK) == len(found.needs)
        script = some(chance, [f"{line};" for line in SCRIPTS])
        assert (pack_file("a.js", script.encode())[0].text or script).count("makeURL(x)") == script.count("makeURL(x)")


def test_an_address_made_for_a_path_leads_back_to_it():
    names = ["a", "b c", "é", "名", "50%", "%41", "#", "?", "a:b", "+", ";"]
    for chance, depth in cases(lambda chance: chance.randint(1, 3)):
        path, file = "/".join(chance.choices(names, k=depth)) + ".png", "/".join(chance.choices(names, k=2)) + ".html"
        assert resolve(relative_address(path, file), file) == path
