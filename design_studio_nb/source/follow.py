"""Finds an element again after its page was edited. A doubtful match is no match."""

from collections import deque
from collections.abc import Callable, Hashable
from difflib import SequenceMatcher

from turbohtml import Element

from .html import Html, children

_Key = Callable[[Element], Hashable]

# Evidence that two siblings are the same element, strongest first. Each must single out one on both sides.
_EVIDENCE: tuple[_Key, ...] = (
    lambda element: element.html,
    lambda element: (element.tag, element.text.strip()) if element.text.strip() else None,
    lambda element: (element.tag, element.attr("class")),
)


_REMEMBERED_EDITS = 64
_edits: deque[tuple[int, int, list[int | None]]] = deque(maxlen=_REMEMBERED_EDITS)


def remember(before: Html, after: Html, numbers: list[int | None]) -> None:
    """Record each element's number after a direct edit, which tells even identical siblings apart."""
    _edits.append((hash(before.text), hash(after.text), numbers))


def follow(element: Element, before: Html, after: Html) -> Element | None:
    """The element of `after` that `element` of `before` became, or None if it is gone."""
    # The shortest run of remembered edits that leads from one text to the other.
    chain, text = [], hash(after.text)
    for old, new, numbers in reversed(list(_edits)):
        if new == text:
            chain.append(numbers)
            if (text := old) == hash(before.text):
                number: int | None = before.number(element)
                for step in reversed(chain):
                    number = None if number is None else step[number]
                return None if number is None else after.elements[number]
    return _recognise(element, before, after)


def _recognise(element: Element, before: Html, after: Html) -> Element | None:
    parent = element.parent
    if not isinstance(parent, Element):
        return after.elements[0] if element == before.elements[0] else _moved(element, before, after)
    if (name := element.attr("id")) and len(named := after.document.find_all(element.tag, attrs={"id": name})) == 1:
        return named[0]
    new_parent = _recognise(parent, before, after)
    found = _among(element, children(parent), children(new_parent)) if new_parent else None
    return found or _moved(element, before, after)


def _among(element: Element, old: list[Element], new: list[Element]) -> Element | None:
    position = old.index(element)
    old_markup, new_markup = [item.html for item in old], [item.html for item in new]
    if old_markup.count(element.html) == 1 == new_markup.count(element.html):
        return new[new_markup.index(element.html)]
    if len(old) == len(new) and all(
        a == b for i, (a, b) in enumerate(zip(old_markup, new_markup, strict=True)) if i != position
    ):
        return new[position] if new[position].tag == element.tag or new[position].text == element.text else None
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old_markup, new_markup).get_opcodes():
        if start <= position < end:
            if kind == "equal":
                return new[new_start + position - start]
            return _in_changed_run(element, old[start:end], new[new_start:new_end])
    return None


def _in_changed_run(element: Element, old: list[Element], new: list[Element]) -> Element | None:
    for key in _EVIDENCE:
        if (wanted := key(element)) is not None:
            same = [item for item in new if key(item) == wanted]
            if len(same) == 1 and sum(key(item) == wanted for item in old) == 1:
                return same[0]
    if [item.tag for item in old] == [item.tag for item in new]:
        return new[old.index(element)]
    return None


def _moved(element: Element, before: Html, after: Html) -> Element | None:
    """An element that was wrapped or moved is known by its markup, if that is unique on both sides."""
    old, new = ([e for e in page.document.iter_elements(element.tag) if e.equals(element)] for page in (before, after))
    return new[0] if len(old) == len(new) == 1 else None
