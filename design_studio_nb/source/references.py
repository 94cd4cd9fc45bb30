"""Finds the addresses that HTML and CSS refer to, and rewrites them in place."""

import html
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from urllib.parse import quote, unquote, urlsplit

from turbohtml import Element

from .css import Css, Token, parse_css, significant
from .html import Html
from .text import Splice, splice

Rewrite = Callable[[str], str]
"""Takes an address as written and returns it, changed or not."""

_ADDRESS_ATTRIBUTES = ("href", "src", "poster", "data", "action", "formaction", "xlink:href", "background")
_REFERRING = ", ".join(["style", "[style]", "[srcset]", "[imagesrcset]", "use", "image"]) + "".join(
    f", [{name}]" for name in _ADDRESS_ATTRIBUTES if ":" not in name
)
# The candidate grammar of srcset: an address that may hold commas, then optional descriptors.
_SRCSET_CANDIDATE = re.compile(r"([^\s,](?:\S*[^\s,])?)((?:\s+[^,]*)?)")


def resolve(address: str, file: str) -> str | None:
    """The design path that an address in `file` names, or None if it names something outside."""
    try:
        parts = urlsplit(address.strip().replace("\\", "/"))
    except ValueError:
        return None
    if parts.scheme or parts.netloc:
        return None
    if not parts.path:
        return file
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(file), unquote(parts.path))).lstrip("/")


def relative_address(path: str, file: str) -> str:
    """The address by which `file` refers to the design path `path`."""
    return quote(posixpath.relpath(f"/{path}", posixpath.dirname(f"/{file}")))


def page_candidates(path: str) -> list[str]:
    """The files that a static host tries for a link, in order. js/src/standalone/main.ts has the same list."""
    if not path or path.endswith("/"):
        return [f"{path}index.html"]
    return [path, f"{path}.html", f"{path}/index.html"]


def linked_paths(page: Html, file: str) -> set[str]:
    """The design paths that a page's links, forms and frames lead to."""
    elements = page.select(":is(a, area)[href], form[action], iframe[src]")
    paths = (resolve(it.attr("href") or it.attr("action") or it.attr("src") or "", file) for it in elements)
    return {path for path in paths if path is not None}


def referenced_paths(page: Html, file: str) -> set[str]:
    """The design paths that a page loads or links to."""
    paths: set[str] = set()

    def note(_: Element, address: str) -> str:
        if (path := resolve(address, file)) is not None:
            paths.add(path)
        return address

    list(html_splices(page, note))
    return paths


def rewrite_css(text: str, rewrite: Rewrite) -> str:
    css = parse_css(text)
    return splice(text, _css_splices(css, css.tokens, len(text), rewrite, False))


def _css_splices(css: Css, tokens: Sequence[Token], end: int, rewrite: Rewrite, in_set: bool) -> Iterator[Splice]:
    importing = False
    for token, start, stop in css.spans(tokens, end):
        address = None
        if token.type == "url" or (token.type == "string" and (importing or in_set)):
            address = token.value
        elif token.type == "function" and token.lower_name == "url":
            address = next((part.value for part in significant(token.arguments) if part.type == "string"), None)
        elif token.type == "function":
            is_set = token.lower_name.endswith("image-set")
            yield from _css_splices(css, token.arguments, css.inside(stop), rewrite, is_set)
        elif token.type.endswith("block"):
            yield from _css_splices(css, token.content, css.inside(stop), rewrite, False)
        if address is not None and (changed := rewrite(address)) != address:
            escaped = changed.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\a ").replace("<", "\\3c ")
            yield Splice(start, stop, f'url("{escaped}")')
        if token.type not in ("whitespace", "comment"):
            importing = token.type == "at-keyword" and token.lower_value == "import"


def rewrite_attribute(name: str, value: str, rewrite: Rewrite) -> str:
    """One attribute's value with its addresses rewritten."""
    if name in _ADDRESS_ATTRIBUTES:
        return rewrite(value)
    if name in ("srcset", "imagesrcset"):
        return _SRCSET_CANDIDATE.sub(lambda candidate: rewrite(candidate[1]) + candidate[2], value)
    return rewrite_css(value, rewrite) if name == "style" and "(" in value else value


def html_splices(page: Html, rewrite: Callable[[Element, str], str]) -> Iterator[Splice]:
    """The splices that rewrite a page's attributes and style elements. Scripts are never touched."""
    for element in page.select(_REFERRING):

        def in_element(address: str, element: Element = element) -> str:
            return rewrite(element, address)

        for name in element.attrs:
            value = element.attr(name) or ""
            changed = rewrite_attribute(name, value, in_element)
            if changed != value and (location := element.source_location) and name in location.attrs:
                yield Splice(*page.range(location.attrs[name]), f'{name}="{html.escape(changed)}"')
        if element.tag == "style":
            start, end = page.inner(element)
            if (changed := rewrite_css(page.text[start:end], in_element)) != page.text[start:end]:
                yield Splice(start, end, changed)
