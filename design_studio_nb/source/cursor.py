"""From a place in a file to the element that it is about."""

from turbohtml import Element

from .cascade import Reader, matches, page_rules
from .html import Html


def element_at(page: Html, page_file: str, file: str, offset: int, read: Reader) -> Element | None:
    """The first element that the rule at an offset styles, or else the innermost one that is written around it."""
    shown = page.select("body, body *")
    for rule in reversed(page_rules(page, page_file, read)):
        if rule.file == file and rule.start <= offset <= rule.end:
            return next((element for element in shown if matches(element, rule)), None)
    if file != page_file:
        return None
    started = (element for element in reversed(shown) if (tag := page.start_tag(element)) and tag[0] <= offset)
    return next((element for element in started if offset <= page.outer(element)[1]), None)
