"""The writes that make a font usable: its files, its rules in one stylesheet, and each page's link to that."""

import posixpath
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from urllib.parse import quote, unquote

from ...source.cascade import Reader, page_rules
from ...source.html import parse_html
from ...source.links import link_splice, links_to
from ...source.text import Text, splice
from ...store.adopt import PAGE_SUFFIXES
from ...store.paths import FONT_SHEET, is_public
from .bundled import BundledFont, Face, bundled_fonts, font_values, lists_family

FOLDER = posixpath.dirname(FONT_SHEET)
_HEADING = "/* The fonts of this design. Each page that uses one links this file. */\n"
_RULE = re.compile(r"@font-face\s*\{[^}]*\}\s*")
_STYLED = (*PAGE_SUFFIXES, ".css")


@dataclass(frozen=True)
class DeclaredFace:
    """A rule of the font sheet. The `file` of its face is a path in the design."""

    family: str
    face: Face
    rule: str


def is_bundled_file(path: str) -> bool:
    return path.startswith(f"{FOLDER}/") and any(path.startswith(f"{FOLDER}/{font.id}/") for font in bundled_fonts())


class FontChanges:
    """A design's files with edits laid over them. `changed` is what to save, where None removes a file."""

    def __init__(self, paths: Collection[str], read: Reader, changed: Mapping[str, bytes] | None = None) -> None:
        self._paths = paths
        self._read = read
        self.changed: dict[str, bytes | None] = dict(changed or {})

    def read(self, path: str) -> bytes | None:
        return self.changed[path] if path in self.changed else self._read(path)

    def declared(self) -> list[DeclaredFace]:
        return [face for rule in _RULE.findall(self._text(FONT_SHEET)) if (face := _declared_face(rule))]

    def follow(self, before: Mapping[str, bytes | None], values: Iterable[str] = ()) -> None:
        """Keep up with an edit of the files that `before` holds as they were.

        Bundled fonts that those files now name, or that `values` name, come in. One that they dropped goes, unless
        something else mentions it.
        """
        styled = [path for path in before if path.lower().endswith(_STYLED) and path != FONT_SHEET]
        old = _named(value for path in styled for value in font_values(Text.decode(before[path] or b"").value))
        new = _named(value for path in styled for value in font_values(self._text(path)))
        wanted = (new - old) | _named(values)
        for font in bundled_fonts():
            if font in wanted:
                self.add(font)
            elif font in old - new and self._has(font) and not self.mentioning(font.family):
                self.remove([f"{FOLDER}/{font.id}/{file}" for file in _files_of(font)])
        pages = self.pages() if wanted else [path for path in styled if path.lower().endswith(PAGE_SUFFIXES)]
        self.link(page for page in pages if not self._is_linked(page) and self._uses_a_font(page))

    def add(self, font: BundledFont) -> None:
        """Copy a family in with its licence, or whatever is missing of it."""
        for file in _files_of(font):
            if not self._exists(path := f"{FOLDER}/{font.id}/{file}"):
                self.changed[path] = font.read(file)
        self.declare(font.family, font.faces, f"{font.id}/")

    def declare(self, family: str, faces: Iterable[Face], folder: str = "") -> None:
        known = {each.face.file for each in self.declared()}
        rules = [_rule(family, face, folder) for face in faces if f"{FOLDER}/{folder}{face.file}" not in known]
        if rules:
            self._write(FONT_SHEET, (self._text(FONT_SHEET) or _HEADING) + "".join(rules))

    def remove(self, paths: Collection[str]) -> None:
        """Delete files, and the rules that load them."""
        self.changed |= {path: None for path in paths if self._exists(path)}
        for each in self.declared():
            if each.face.file in paths:
                self._write(FONT_SHEET, self._text(FONT_SHEET).replace(each.rule, ""))

    def mentioning(self, family: str) -> list[str]:
        """The pages, stylesheets and scripts that hold a family's name."""
        name = re.compile(rf"(?<!\w){re.escape(family)}(?!\w)", re.IGNORECASE)
        paths = self._ending((*_STYLED, ".js", ".mjs"))
        return [path for path in paths if path != FONT_SHEET and name.search(self._text(path))]

    def pages(self) -> list[str]:
        return self._ending(PAGE_SUFFIXES)

    def link(self, pages: Iterable[str]) -> None:
        """Link the font sheet first, so that a site's own rules for the same family win."""
        for page in pages:
            parsed = parse_html(self.read(page) or b"")
            if parsed.select("head > *") and not self._is_linked(page):  # A fragment of a page has no head.
                added = link_splice(parsed, page, FONT_SHEET, last=False)
                self._write(page, splice(parsed.text, [added._replace(text=parsed.file.with_newlines(added.text))]))

    def _is_linked(self, page: str) -> bool:
        return bool(links_to(parse_html(self.read(page) or b""), page, FONT_SHEET))

    def _uses_a_font(self, page: str) -> bool:
        if not (families := {each.family for each in self.declared()}):
            return False
        parsed = parse_html(self.read(page) or b"")
        values = font_values(";".join([parsed.text, *(rule.text for rule in page_rules(parsed, page, self.read))]))
        return any(lists_family(values, family) for family in families)

    def _has(self, font: BundledFont) -> bool:
        return any(each.face.file.startswith(f"{FOLDER}/{font.id}/") for each in self.declared())

    def _ending(self, suffixes: tuple[str, ...]) -> list[str]:
        paths = {*self._paths, *self.changed}
        return sorted(path for path in paths if path.lower().endswith(suffixes) and is_public(path))

    def _exists(self, path: str) -> bool:
        return self.changed[path] is not None if path in self.changed else path in self._paths

    def _text(self, path: str) -> str:
        return Text.decode(self.read(path) or b"").value

    def _write(self, path: str, text: str) -> None:
        self.changed[path] = Text.decode(self.read(path) or b"").encode(text)


def with_fonts(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The files of a new design, with the bundled fonts that they name."""
    changes = FontChanges(files, files.get, files)
    changes.follow(dict.fromkeys(files))
    return {path: data for path, data in changes.changed.items() if data is not None}


def _named(values: Iterable[str]) -> set[BundledFont]:
    listed = list(values)
    return {font for font in bundled_fonts() if lists_family(listed, font.family)} if listed else set()


def _files_of(font: BundledFont) -> list[str]:
    return [*(face.file for face in font.faces), "LICENSE.txt"]


def _rule(family: str, face: Face, folder: str) -> str:
    only = f" unicode-range: {face.range};" if face.range else ""
    return (
        f'@font-face {{ font-family: "{family}"; font-style: {face.style}; font-weight: {face.weight}; '
        f'font-display: swap; src: url("{quote(folder + face.file)}");{only} }}\n'
    )


def _declared_face(rule: str) -> DeclaredFace | None:
    values = dict(re.findall(r"([\w-]+)\s*:\s*([^;}]+)", rule))
    address = re.search(r"""url\(["']?([^"')]+)""", values.get("src", ""))
    if not (address and "font-family" in values):
        return None
    style, weight = values.get("font-style", "normal"), values.get("font-weight", "400")
    face = Face(f"{FOLDER}/{unquote(address[1])}", style, weight, range=values.get("unicode-range", ""))
    return DeclaredFace(values["font-family"].strip(" \"'"), face, rule)
