"""A design's files made ready for a frame that has no server, for the comm loader and the HTML export alike.

Each reference to a local file becomes a mark, which the frame's loader turns into a blob's address.
"""

import base64
import html
import json
import posixpath
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import quote, urlsplit

from turbohtml import Element

from ...source.html import Html, attributes, parse_html
from ...source.references import html_splices, resolve, rewrite_css
from ...source.scripts import Use, rewrite_script
from ...source.text import Splice, Text, splice
from .serve import media_type, runtime_splice, stamps

Read = Callable[[str], bytes | None]

# These three are also in js/src/protocol/pack.ts.
ORIGIN = "https://design.invalid/"
MARK = "design-studio-file:"
HOOK = "__designStudioLoader"

_NOT_LOADED = frozenset(["a", "area", "form", "button", "base", "blockquote"])
_FRAMES = frozenset(["iframe", "frame", "object", "embed"])
_SCRIPT_TYPES = frozenset(["", "module", "text/javascript", "application/javascript"])


@dataclass(frozen=True)
class PackedFile:
    """`data` is its bytes in base64, which is what a fetch gets. `text` is what a tag gets, where that differs."""

    type: str
    data: str
    text: str | None = None


@dataclass
class References:
    """What one file refers to. `media` can arrive after the page has started; the others cannot."""

    file: str
    needs: list[str] = field(default_factory=list)
    media: list[str] = field(default_factory=list)
    bare: list[str] = field(default_factory=list)
    outside: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def local(self, address: str) -> str | None:
        if not address.strip() or address.strip().startswith("#"):
            return None
        if (path := resolve(address, self.file)) is None and address.lower().strip().startswith(("http", "//")):
            self.outside.append(address.strip())
        return path

    def mark(self, address: str, late: bool = False) -> str:
        if (path := self.local(address)) is None:
            return address
        (self.media if late else self.needs).append(path)
        fragment = urlsplit(address).fragment
        return f"{MARK}{quote(path)};" + (f"#{fragment}" if fragment else "")

    def in_element(self, element: Element, address: str) -> str:
        relations = (element.attr("rel") or "").lower().split()
        if element.tag == "link" and "stylesheet" not in relations:
            return address
        if element.tag in _NOT_LOADED and address in map(element.attr, ("href", "action", "formaction")):
            return address
        if element.tag in _FRAMES and media_type(path := self.local(address) or "") == "text/html":
            self.notes.append(f"{self.file} shows {path} in a frame, whose own styles, scripts and images cannot load.")
        return self.mark(address, late=element.tag in ("img", "video", "audio", "source"))

    def in_script(self, use: Use, written: str) -> str:
        if use == "navigator":
            return f"{HOOK}.navigator({written})"
        if use in ("call", "meta"):
            return f"{HOOK}.{'importer' if use == 'call' else 'meta'}(`{quote(self.file)}`)"
        if not written.startswith(("./", "../", "/", "http:", "https:")):
            self.bare.append(written)
        elif path := self.local(written):
            self.needs.append(path)
            return ORIGIN + quote(path)
        return written


def pack_file(path: str, data: bytes) -> tuple[PackedFile, References]:
    found, kind, text = References(path), media_type(path), None
    if kind in ("text/css", "text/javascript"):
        source = Text.decode(data).value
        text = rewrite_css(source, found.mark) if kind == "text/css" else rewrite_script(source, found.in_script)
        text = None if text.encode() == data else text
    return PackedFile(kind, base64.b64encode(data).decode(), text), found


def pack_page(path: str, data: bytes, stamped: bool, missing: bool = False) -> tuple[str, References]:
    """The page's text. Its runtime is a mark too, so that many pages can share one copy."""
    page, found = parse_html(data), References(path)
    if page.select("base[href]"):
        found.notes.append(f"{path} has a <base> element, which is ignored.")
    splices = [runtime_splice(page, data, path, missing, f"{MARK}runtime"), *html_splices(page, found.in_element)]
    splices += [*_script_splices(page, found), *_refresh_splices(page), *(stamps(page, path) if stamped else ())]
    return splice(page.text, splices), found


def _refresh_splices(page: Html) -> Iterator[Splice]:
    """The browser would ask a server for the next page, so js/src/frame/features/navigation.ts follows it instead."""
    for element in page.select("meta[http-equiv=refresh i]"):
        if location := element.source_location:
            yield Splice(*page.range(location.attrs["http-equiv"]), "data-ds-refresh")


def _script_splices(page: Html, found: References) -> Iterator[Splice]:
    for script in page.select("script:not([src])"):
        if (script.attr("type") or "").strip().lower() in _SCRIPT_TYPES:
            start, end = page.inner(script)
            yield Splice(start, end, rewrite_script(page.text[start:end], found.in_script))
    for element in page.elements if "location" in page.text else ():
        for name, code in attributes(element).items():
            if (
                name.startswith("on")
                and "location" in code
                and (place := element.source_location)
                and name in place.attrs
            ):
                handler = html.escape(rewrite_script(code, found.in_script))
                yield Splice(*page.range(place.attrs[name]), f'{name}="{handler}"')
    for element in page.select("[integrity]"):  # A rewritten file no longer has its hash.
        address, location = element.attr("href") or element.attr("src") or "", element.source_location
        if location and resolve(address, found.file):
            yield Splice(*page.range(location.attrs["integrity"]), 'integrity=""')


def mapped_path(specifier: str, page: bytes, file: str) -> str | None:
    """The local file that a page's import map gives for a bare specifier such as "three"."""
    for script in parse_html(page).select("script[type=importmap i]"):
        with suppress(ValueError, KeyError, TypeError, AttributeError):  # The browser reports a malformed map.
            imports = json.loads(script.text)["imports"]
            keys = [key for key in imports if key == specifier or (key.endswith("/") and specifier.startswith(key))]
            key = max(keys, key=len)
            return resolve(imports[key] + specifier[len(key) :], file)
    return None


def mapped_outside(page: bytes) -> Iterator[str]:
    for script in parse_html(page).select("script[type=importmap i]"):
        with suppress(ValueError, KeyError, TypeError, AttributeError):
            yield from (to for to in json.loads(script.text)["imports"].values() if to.startswith(("http", "//")))


def outside_addresses(files: Mapping[str, bytes]) -> list[str]:
    """What the pages, stylesheets and imports load from other hosts. Links are not loaded, so they do not count."""
    addresses: set[str] = set()
    for path, data in files.items():
        if media_type(path) == "text/html":
            addresses.update(pack_page(path, data, False)[1].outside, mapped_outside(data))
        elif posixpath.splitext(path)[1].lower() in (".css", ".js", ".mjs"):
            addresses.update(pack_file(path, data)[1].outside)
    return sorted(addresses)
