"""Turns a design's file into the response that a frame gets. The file on disk is never changed."""

import html
import json
import mimetypes
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass

from ...resources import bundle
from ...source.html import Html, parse_html
from ...source.references import html_splices, resolve, rewrite_css
from ...source.text import Splice, Text, encoding_of, splice
from ...store.repository import content_hash
from .site import Site

STAMP = "data-ds-source"

# Python's own table, because the system's differs by machine and can call JavaScript plain text.
_TYPES = mimetypes.MimeTypes().types_map[True] | {
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".md": "text/markdown",
    ".map": "application/json",
    ".webp": "image/webp",
    ".avif": "image/avif",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
    ".ttf": "font/ttf",
    ".otf": "font/otf",
}
_TAG_NAME = re.compile(r"<[^\t\n\f\r />]+")
# Only decides whether the slow parser has anything to find.
_MAY_START_AT_ROOT = re.compile(r"""(?:url\(\s*["']?|@import\s*["']|image-set\(\s*["'])/""", re.IGNORECASE)


@dataclass(frozen=True)
class Response:
    status: int
    content_type: str
    body: bytes


def media_type(path: str) -> str:
    return _TYPES.get(posixpath.splitext(path)[1].lower(), "application/octet-stream")


def respond(site: Site, path: str, navigation: bool) -> Response:
    """Only a page that a frame navigates to gets stamps and the runtime. Fetched HTML arrives byte for byte."""
    path += "index.html" if not path or path.endswith("/") else ""
    data, kind = site.read(path), media_type(path)
    if data is None:
        if not navigation:
            return Response(404, "text/plain; charset=utf-8", b"Not found")
        return Response(404, "text/html; charset=utf-8", served_page(missing_page(path), path, missing=True).encode())
    if kind == "text/html" and navigation:
        return Response(200, "text/html; charset=utf-8", served_page(data, path).encode())
    if kind == "text/css":
        return Response(200, "text/css; charset=utf-8", served_css(data, path).encode())
    return Response(200, f"{kind}; charset={encoding_of(data)}" if kind.startswith("text/") else kind, data)


def notice_page(title: str, text: str) -> bytes:
    style = "font:15px/1.5 system-ui;color:#555;background:#fff;margin:20vh auto;max-width:32em;text-align:center"
    body = f"<h1 style='font-size:20px;color:#222'>{html.escape(title)}</h1><p>{html.escape(text)}</p>"
    return f'<!doctype html><html lang=en><title>{html.escape(title)}</title><body style="{style}">{body}'.encode()


def missing_page(path: str) -> bytes:
    return notice_page("This page does not exist", f"The design has no file {path}.")


def from_design_root(address: str, file: str) -> str:
    """A site that says /css/a.css means its own root, which here is not the server's."""
    if address.startswith("/") and resolve(address, file) is not None:
        return _way_to_root(file) + address[1:]
    return address


def served_css(data: bytes, file: str) -> str:
    text = Text.decode(data).value
    return (
        rewrite_css(text, lambda address: from_design_root(address, file)) if _MAY_START_AT_ROOT.search(text) else text
    )


def served_page(data: bytes, file: str, missing: bool = False) -> str:
    page = parse_html(data)
    addresses = html_splices(page, lambda _, address: from_design_root(address, file))
    runtime = runtime_splice(page, data, file, missing, bundle("frame.js"))
    return splice(page.text, [runtime, *stamps(page, file), *addresses])


def runtime_splice(page: Html, data: bytes, file: str, missing: bool, code: str) -> Splice:
    settings = {
        "file": file,
        "hash": content_hash(data),
        "count": len(page.elements),
        "root": _way_to_root(file),
        "missing": missing,
    }
    start = _runtime_place(page)
    return Splice(start, start, f'<script data-settings="{html.escape(json.dumps(settings))}">{code}</script>')


def _way_to_root(file: str) -> str:
    return "../" * file.count("/") or "./"


def _runtime_place(page: Html) -> int:
    """Before anything of the page's own can run, where one more element moves nothing else in the tree."""
    for element in page.elements[1:]:
        if tag := page.start_tag(element):
            return tag[1] if element.tag == "head" else tag[0]
    return len(page.text)


def stamps(page: Html, file: str) -> Iterator[Splice]:
    # What a template holds reaches the page only through a script, so it is not stamped.
    inert = {element for template in page.document.iter_elements("template") for element in template.iter_elements()}
    # Without CORS, the frame may read neither its own sheets' rules nor its own scripts' errors.
    own = {
        element
        for element in page.select(":is(link[rel~=stylesheet i][href], script[src]):not([crossorigin])")
        if resolve(element.attr("href") or element.attr("src") or "", file)
    }
    for number, element in enumerate(page.elements):
        position = None if element in inert else element.position
        if position and (name := _TAG_NAME.match(page.text, page.lines.offset(*position))):
            cors = ' crossorigin="anonymous"' if element in own else ""
            yield Splice(name.end(), name.end(), f' {STAMP}="{number}"{cors}')
