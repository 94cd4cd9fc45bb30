"""Edits to one element as splices. Each is parsed again, and refused unless the page then means exactly that edit."""

import html
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Literal

import turbohtml
from turbohtml import Element, Node

from ..errors import InvalidInputError
from .follow import remember
from .html import VOID, Html, attributes, children, describe, parse_html
from .text import Lines, Splice, splice

SPACE = " \t\r\n\f"
_CODE = ("script", "style", "noscript", "template", "iframe", "xmp", "noembed", "noframes", "plaintext")
_ATTRIBUTE_NAME = re.compile(r"[A-Za-z_:@][\w:.@-]*")
_UNQUOTED = re.compile(r"[^\s\"'=<>`]*[^\s\"'=<>`/]")
# Inside text that the parser has located: a character reference, a run of white space, or one character.
_UNIT = re.compile(r"&#?\w+;?|[ \t\r\n\f]+|.", re.DOTALL)

Position = Literal["afterbegin", "beforeend", "afterend"]
Edit = Callable[[Html, Element], bytes]
Model = Callable[[Element], object]
"""Makes the same edit to a tree, which says what the spliced text must parse as."""


def text_nodes(element: Element) -> list[turbohtml.Text]:
    """The element's own runs of text, without the blank ones."""
    return [node for node in element.children if isinstance(node, turbohtml.Text) and node.data.strip(SPACE)]


def is_emptied(element: Element) -> bool:
    """Whether the element could show text, and has none."""
    return element.tag not in VOID and element.tag not in _CODE and not element.text.strip(SPACE)


def set_text(page: Html, element: Element, text: str, part: int | None = None, breaks: bool = False) -> bytes:
    """Replace one run of text. Without `part`: the element's only text, or else all that it holds.

    Part 0 of an element without text is added at its end. With `breaks`, each line feed becomes a <br>.
    """
    _written(page, element)
    if element.tag in VOID or element.tag in _CODE:
        raise InvalidInputError(f"A <{element.tag}> shows no text of its own. Set an attribute, or edit the file.")
    runs = text_nodes(element)
    if part is None and len(runs) == 1 and not any(child.text.strip() for child in children(element)):
        part = 0
    start, end = page.inner(element)
    if part is None:
        change = Splice(start, end, _escaped(page, text, None, breaks))
    elif part == 0 and is_emptied(element):
        end = start + len(page.text[start:end].rstrip(SPACE))
        change = Splice(end, end, _escaped(page, text, None, breaks))
    elif 0 <= part < len(runs):
        start, end = _text_range(page, element, runs[part])
        raw = page.text[start:end]
        start, end = start + len(raw) - len(raw.lstrip(SPACE)), start + len(raw.rstrip(SPACE))
        change = _least(page, start, end, text, None, element.closest("pre, textarea") is not None, breaks)
    else:
        raise InvalidInputError(f"{describe(element)} has {len(runs)} runs of text, so there is no part {part}.")

    def model(twin: Element) -> None:
        if part is None:
            twin.set_text("")
        if part is not None and runs:
            run = text_nodes(twin)[part]
        else:
            twin.append(run := turbohtml.Text(""))
        run.data, *later = text.split("\n") if breaks else [text]
        for line in reversed(later):
            run.insert_after(turbohtml.Text(line))
            run.insert_after(Element("br"))

    return _checked(page, element, [change], model)


def set_attribute(page: Html, element: Element, name: str, value: str | None) -> bytes:
    """Set an attribute in the quotes that it has, or with None remove it."""
    if not _ATTRIBUTE_NAME.fullmatch(name):
        raise InvalidInputError(f"{name[:60]!r} is not an attribute name. Use one such as href or aria-label.")
    known = next((other for other in element.attrs if other.lower() == name.lower()), name.lower())
    splices = _attribute_splices(page, element, name, value)
    return _checked(page, element, splices, lambda twin: _assign(twin, {known: value}))


def set_image(page: Html, image: Element, values: Mapping[str, str | None]) -> bytes:
    """Set attributes of an img. The sources of a picture element around it would hide the change, so they go."""
    number, data, picture = page.number(image), b"", image.closest("picture")
    sources = [page.number(source) for source in picture.select("source")] if picture else []
    for source in reversed(sources):
        page = parse_html(remove(page, page.elements[source]))
    number -= sum(source < number for source in sources)
    for name, value in values.items():
        page = parse_html(data := set_attribute(page, page.elements[number], name, value))
    return data


def insert(page: Html, element: Element, added: str, where: Position) -> bytes:
    """Put markup at the start or the end of an element's content, or after the element."""
    _written(page, element)
    start, end = page.inner(element)
    if where == "afterend":
        start, end = _movable(page, element)
        change = Splice(end, end, _space_before(page, start) + page.file.with_references(added))
    else:
        place = start if where == "afterbegin" else end
        change = Splice(place, place, page.file.with_references(added))
    return _checked(page, element, [change], lambda twin: twin.insert_adjacent_html(where, added))


def replace(page: Html, element: Element, new: str) -> bytes:
    """Write one other element in its place. If that has the same tag, it counts as the same element."""

    def model(twin: Element) -> None:
        twin.insert_adjacent_html("afterend", new)
        added = next(item for item in twin.next_siblings if isinstance(item, Element))
        if added.tag == twin.tag:
            _assign(twin, dict.fromkeys(twin.attrs))
            _assign(twin, attributes(added))
            twin.set_inner_html(added.inner_html)
        (added if added.tag == twin.tag else twin).extract()

    return _checked(page, element, [Splice(*_movable(page, element), page.file.with_references(new))], model)


def _assign(element: Element, values: Mapping[str, str | None]) -> None:
    for name, value in values.items():
        if value is not None:
            element.attrs[name] = value
        elif name in element.attrs:
            del element.attrs[name]


def remove(page: Html, element: Element) -> bytes:
    start, end = _movable(page, element)
    gone = Splice(start - len(_line_break_before(page, start, end)), end, "")

    def model(twin: Element) -> None:
        parent = twin.parent
        twin.extract()
        # The parser supplies a tbody only for the rows in it.
        if isinstance(parent, Element) and parent.tag == "tbody" and not (parent.position or children(parent)):
            parent.unwrap()

    return _checked(page, element, [gone], model)


def duplicate(page: Html, element: Element) -> bytes:
    """Put a copy after the element. The copy has no ids, as they must be unique."""
    start, end = _movable(page, element)
    named = [item for item in element.iter_elements(include_self=True) if item.source_location]
    without_ids = [cut for item in named for cut in _attribute_splices(page, item, "id", None)]
    copy = splice(page.text[start:end], [Splice(a - start, b - start, "") for a, b, _ in without_ids])

    def model(twin: Element) -> None:
        clone = Html(page.file).elements[page.number(element)]
        for item in clone.iter_elements(include_self=True):
            if "id" in item.attrs:
                del item.attrs["id"]
        twin.insert_after(clone)

    return _checked(page, element, [Splice(end, end, _space_before(page, start) + copy)], model)


def move(page: Html, element: Element, by: int) -> bytes:
    """Move an element among its siblings. What stands between them, such as indentation, stays where it is."""
    _movable(page, element)
    siblings = _siblings(element)
    old = siblings.index(element)
    if not 0 <= (new := old + by) < len(siblings):
        raise InvalidInputError(f"{describe(element)} is number {old + 1} of {len(siblings)}, and cannot move by {by}.")
    places = range(min(old, new), max(old, new) + 1)
    order = [position for position in places if position != old]
    order.insert(new - places.start, old)
    ranges = {position: _movable(page, siblings[position]) for position in places}
    splices = [Splice(*ranges[at], page.text[slice(*ranges[source])]) for at, source in zip(places, order, strict=True)]

    def model(twin: Element) -> None:
        twins = _siblings(twin)
        holes = [turbohtml.Comment("") for _ in places]
        for at, hole in zip(places, holes, strict=True):
            twins[at].replace_with(hole)
        for source, hole in zip(order, holes, strict=True):
            hole.replace_with(twins[source])

    return _checked(page, element, splices, model)


def _siblings(element: Element) -> list[Element]:
    assert element.parent is not None
    return [item for item in children(element.parent) if item == element or item.tag not in ("script", "style")]


def _checked(page: Html, element: Element, splices: Iterable[Splice], model: Model) -> bytes:
    data = page.file.encode(splice(page.text, splices))
    after, twin = parse_html(data), Html(page.file)
    before = twin.elements
    model(before[page.number(element)])
    if _meaning(twin.document) != _meaning(after.document):
        raise InvalidInputError(
            f"That edit to {describe(element)} cannot be placed exactly: the markup around line "
            f"{page.lines.line(page.outer(element)[0])} would be read differently. Edit the file, or ask the agent."
        )
    numbers = {item: number for number, item in enumerate(twin.document.iter_elements())}
    remember(page, after, [numbers.get(item) for item in before])
    return data


def _meaning(document: Node) -> str:
    return "".join(document.html.lower().split())


def _written(page: Html, element: Element) -> tuple[int, int]:
    if (tag := page.start_tag(element)) is None:
        raise InvalidInputError(
            f"The browser adds this <{element.tag}>; the file has no tag for it. Select its parent or a child."
        )
    return tag


def _movable(page: Html, element: Element) -> tuple[int, int]:
    _written(page, element)
    if element.tag in ("html", "head", "body"):
        raise InvalidInputError(f"A page has exactly one <{element.tag}>. Select an element inside it.")
    return page.outer(element)


def _space_before(page: Html, start: int) -> str:
    """The white space that leads up to an offset, from its last line break on."""
    first = start
    while first and page.text[first - 1] in " \t":
        first -= 1
    ending = next((end for end in ("\r\n", "\n", "\r") if page.text.endswith(end, 0, first)), "")
    return ending + page.text[first:start]


def _line_break_before(page: Html, start: int, end: int) -> str:
    """What else goes with an element that has its lines to itself."""
    space = _space_before(page, start)
    return space if space.startswith(("\r", "\n")) and page.text.startswith(("\r", "\n"), end) else ""


def _text_range(page: Html, element: Element, run: turbohtml.Text) -> tuple[int, int]:
    """Text has no position of its own, so it is found among the tokens between the elements on either side."""
    start, end = page.inner(element)
    if element.tag in ("title", "textarea"):
        return start, end
    earlier = 0
    for node in element.children:
        if node == run:
            break
        if isinstance(node, Element):
            start, earlier = page.outer(node)[1], 0
        elif isinstance(node, turbohtml.Text) and node.data.strip(SPACE):
            earlier += 1
    if following := next((node for node in run.next_siblings if isinstance(node, Element)), None):
        end = page.outer(following)[0]
    gap = page.text[start:end]
    lines, tokens = Lines(gap), list(turbohtml.tokenize(gap))
    starts = [start + lines.offset(token.line, token.col) for token in tokens]
    found = [
        span
        for token, span in zip(tokens, zip(starts, [*starts[1:], end], strict=False), strict=True)
        if token.type == turbohtml.TokenType.TEXT and (token.data or "").strip(SPACE)
    ]
    if earlier >= len(found):
        raise InvalidInputError(f"That text is not written inside {describe(element)}. Edit the file instead.")
    return found[earlier]


def _escaped(page: Html, text: str, quote: str | None, breaks: bool = False) -> str:
    """Text as it must be written between tags, or inside these quotes."""
    if "\0" in text:
        raise InvalidInputError("HTML cannot hold a NUL character. Remove it from the text.")
    text = html.escape(text, quote=False)
    if breaks:
        text = text.replace("\n", "<br>")
    if quote:
        text = text.replace(quote, "&quot;" if quote == '"' else "&#39;")
    return page.file.with_newlines(page.file.with_references(text))


def _least(page: Html, start: int, end: int, text: str, quote: str | None, exact: bool, breaks: bool = False) -> Splice:
    """The smallest splice that makes a range read as `text`. References and line breaks around the change stay."""

    def readings(unit: str) -> tuple[str, ...]:
        if unit[0] in SPACE and breaks:
            return (" ",)
        if unit[0] in SPACE:
            return (unit.replace("\r\n", "\n"), *([] if exact else [" "]))
        # A bare ampersand or bracket could join with what is typed next to it, so it is written anew.
        if unit[0] in "&<" and not (unit.endswith(";") and html.unescape(unit) != unit):
            return ()
        return (html.unescape(unit),)

    units = _UNIT.findall(page.text, start, end)
    first, last, kept = 0, len(text), 0
    for unit in units:
        if (same := next((r for r in readings(unit) if text.startswith(r, first)), None)) is None:
            break
        start, first, kept = start + len(unit), first + len(same), kept + 1
    for unit in reversed(units[kept:]):
        if (same := next((r for r in readings(unit) if text.endswith(r, first, last)), None)) is None:
            break
        end, last = end - len(unit), last - len(same)
    return Splice(start, end, _escaped(page, text[first:last], quote, breaks))


def _attribute_splices(page: Html, element: Element, name: str, value: str | None) -> list[Splice]:
    tag_start, _ = _written(page, element)
    assert element.source_location is not None
    ranges = {key.lower(): page.range(span) for key, span in element.source_location.attrs.items()}
    if name.lower() not in ranges:
        if value is None:
            return []
        start, end = max(ranges.values(), default=(tag_start, tag_start + 1 + len(element.tag)))
        quote = "'" if page.text[end - 1] == "'" else '"'
        return [Splice(end, end, f" {name}={quote}{_escaped(page, value, quote)}{quote}")]
    start, end = ranges[name.lower()]
    if value is None:
        touches_next = page.text[end] not in SPACE + ">"
        return [Splice(start if touches_next else len(page.text[:start].rstrip(SPACE)), end, "")]
    _, equals, written = page.text[start:end].partition("=")
    written = written.lstrip(SPACE)
    if written[:1] in ("'", '"'):
        return [_least(page, end - len(written) + 1, end - 1, value, written[0], exact=True)]
    escaped = _escaped(page, value, '"')
    bare = bool(written) and _UNQUOTED.fullmatch(value)
    return [Splice(end - len(written), end, ("" if equals else "=") + (escaped if bare else f'"{escaped}"'))]
