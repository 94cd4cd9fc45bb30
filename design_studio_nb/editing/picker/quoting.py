"""Describes a picked element to an agent, in a size that does not grow with the page."""

from collections.abc import Sequence

from turbohtml import Element as Node

from ...data.data import Data
from ...data.page_data import PageData
from ...data.query_files import query_path
from ...data.views import views_at
from ...source.html import children, describe
from ...source.markdown import fenced
from ..element import Element
from .selection import Selection

SOURCE_CHARACTERS = 6000
RULE_CHARACTERS = 6000
QUERY_CHARACTERS = 3000
OTHER_CHARACTERS = 600
CONTEXT_CHARACTERS = 1600
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "figcaption")
_KEY_STYLES = ("display", "color", "background-color", "font-family", "font-size", "font-weight", "padding", "margin")


def quote_element(element: Element) -> tuple[str, set[str]]:
    """The description, and the files that it quotes."""
    if not isinstance(element, Selection):
        return quote_source(element, (), ())
    if element.revision:
        return _quote_old(element), set()
    return quote_source(element, browser_facts(element), element.others)


def quote_source(element: Element, facts: Sequence[str], others: Sequence[Element]) -> tuple[str, set[str]]:
    """The same, given what the browser knew of the element and what was picked with it."""
    page, node = element.locate()
    start, end = page.outer(node)
    parts = [f"Picked element: `{element.selector}` at {element.file} line {element.line}.", *facts]
    source = page.text[start:end]
    if len(source) > SOURCE_CHARACTERS:
        parts += ["The start of its source (read the file for the rest):", fenced(source[:SOURCE_CHARACTERS], "html")]
    else:
        parts += ["Its source:", fenced(source, "html")]
        if page.text.count(source) > 1:
            parts += ["The same text stands elsewhere too. This one, with its surroundings:"]
            parts += [fenced(_unique_passage(page.text, start, end), "html")]
    if (heading := _heading_before(node)) is not None:
        parts += ["The heading before it:", fenced(page.text[slice(*page.outer(heading))][:OTHER_CHARACTERS], "html")]
    files, quoted, room = {element.file}, [], RULE_CHARACTERS
    for rule in reversed(element.rules):  # Later rules win, so they are the ones to keep.
        if len(rule.text) <= room:
            room -= len(rule.text) + 60
            files.add(rule.file)
            quoted.append(f"/* {' '.join([f'{rule.file} line {rule.line}', *rule.conditions])} */\n{rule.text}")
    if quoted:
        parts += ["The CSS rules that apply to it:", fenced("\n".join(reversed(quoted)), "css")]
    for path, sql in _queries_behind(element).items():
        files.add(path)
        parts += [f"{path}, which it reads:", fenced(sql, "sql")]
    for other in others:
        if not other.lost:
            parts += [f"Also picked: `{other.selector}` at line {other.line}.", fenced(other.html[:OTHER_CHARACTERS])]
    return "\n\n".join(parts), files


def _heading_before(node: Node) -> Node | None:
    """A chart's or a table's title, which a change to it may make untrue."""
    siblings = children(node.parent) if node.parent and any(views_at(node)) else [node]
    before = siblings[: siblings.index(node)][-2:]
    return next((item for item in reversed(before) if item.tag in _HEADINGS), None)


def _queries_behind(element: Element) -> dict[str, str]:
    """The named queries that it shows, nearest first, as far as there is room."""
    found: dict[str, str] = {}
    for view in list(views_at(element.locate()[1]))[:1]:
        data = PageData(element.design.site(), element.design.part(Data).schema)
        for name, sql in data.queries_behind(view.name).items():
            if len(sql) + sum(map(len, found.values())) <= QUERY_CHARACTERS:
                found[query_path(name)] = sql
    return found


def element_label(element: Element) -> str:
    """How the chat names what a request is about."""
    if isinstance(element, Selection) and element.revision:
        return f"{describe(element.as_picked[1])} · {element.file} · {element.revision}"
    return f"{describe(element.locate()[1])} · {element.file}:{element.line}"


def _quote_old(selection: Selection) -> str:
    then, revision = selection.details().element, selection.revision
    return "\n\n".join(
        [
            f"Picked element: `{then.selector}` at {then.file} line {then.line}, in the old revision {revision}.",
            *browser_facts(selection),
            "Its source then:",
            fenced(then.html, "html"),
            f'The files have moved on. To build on {revision}, call start_from("{revision}") first. To bring only '
            "this element forward, read that revision and edit the current files.",
        ]
    )


def browser_facts(selection: Selection) -> list[str]:
    styles = "; ".join(f"{name}: {selection.styles[name]}" for name in _KEY_STYLES if name in selection.styles)
    facts = [f"It is {selection.box.width:.0f} by {selection.box.height:.0f} px. Computed: {styles}."]
    if selection.private:  # A script can put rows into a style, and a bar's size is a value.
        facts = ["The page shows private data, so any text of it here is a stand-in."]
    if selection.bound:
        facts.append(f"It shows the bound data {selection.bound}.")
    if selection.made_by_script and selection.bound:
        facts.append(
            f"The page API made this <{selection.pick.tag}>, with text such as {selection.pick.text!r}, from the "
            "data-nb-* element in the source below. Change that element or the CSS."
        )
    elif selection.made_by_script:
        facts.append(
            f"A script made this <{selection.pick.tag}>, whose text is {selection.pick.text!r}. It is in no HTML file: "
            "the source below is its nearest written ancestor. Change the script or the CSS."
        )
    return facts


def _unique_passage(text: str, start: int, end: int) -> str:
    margin = 50
    while text.count(passage := text[max(0, start - margin) : end + margin]) > 1 and margin < CONTEXT_CHARACTERS:
        margin *= 2
    return passage
