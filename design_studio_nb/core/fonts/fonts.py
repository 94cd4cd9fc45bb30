"""The fonts that a design can use."""

import base64
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ...errors import NotFoundError
from ..design import BaseDesign
from ..operations.declaration import AGENT, PEOPLE, WIDGET, operation
from .bundled import Face, FontKind, bundled_font, bundled_fonts, lists_family, with_fallbacks
from .font_changes import DeclaredFace, FontChanges, is_bundled_file


@dataclass(frozen=True)
class Font:
    """`stack` is the value for `font-family`. `scripts` is empty for an uploaded font."""

    family: str
    kind: FontKind
    stack: str
    scripts: list[str]
    in_design: bool


@dataclass(frozen=True)
class PreviewFace:
    """`data` is the file in base64."""

    family: str
    style: str
    weight: str
    range: str
    data: str

    @classmethod
    def of(cls, family: str, face: Face, data: bytes) -> "PreviewFace":
        return cls(family, face.style, face.weight, face.range, base64.b64encode(data).decode())


class Fonts:
    def __init__(self, design: BaseDesign) -> None:
        self._design = design

    def changes(self, changed: Mapping[str, bytes] | None = None) -> FontChanges:
        return FontChanges(self._design.folder.scan(), self._design.site().read, changed)

    def along_with(self, changed: Mapping[str, bytes], values: Iterable[str]) -> dict[str, bytes | None]:
        """An edit that is about to be saved, with the fonts that its new CSS values name."""
        changes = self.changes(changed)
        changes.follow({path: self._design.site().read(path) for path in changed}, values)
        return changes.changed

    @operation("fonts", "view", via=PEOPLE + AGENT)
    def all(self) -> list[Font]:
        """List the uploaded and the bundled fonts."""
        present = {each.family for each in self.changes().declared()}
        own = dict.fromkeys(each.family for each in self._uploaded())
        fonts = [Font(family, "uploaded", with_fallbacks(family, "uploaded"), [], True) for family in own]
        for font in bundled_fonts():
            scripts = sorted({face.subset.removesuffix("-ext") for face in font.faces})
            fonts.append(Font(font.family, font.kind, font.stack, scripts, font.family in present))
        return fonts

    @operation("add_font", "edit", writes=True, via=PEOPLE + AGENT)
    def add(self, family: str) -> Font:
        """Copy a bundled font into the design."""
        font = bundled_font(family)
        with self._design.folder.writing():
            changes = self.changes()
            changes.add(font)
            changes.link(changes.pages())
            self._design.save(changes.changed, f"Added the font {font.family}")
            return next(each for each in self.all() if (each.family, each.kind) == (font.family, font.kind))

    @operation("uploaded_font_preview", "view", via=WIDGET, slow=True)
    def preview(self, family: str) -> list[PreviewFace]:
        """One face of an uploaded font, to show its name in."""
        for each in sorted(self._uploaded(), key=lambda each: each.face.style != "normal"):
            if each.family == family and (data := self._design.site().read(each.face.file)):
                return [PreviewFace.of(family, each.face, data)]
        raise NotFoundError(f"The design has no uploaded font {family[:60]!r}. Add its file to the assets.")

    def _uploaded(self) -> list[DeclaredFace]:
        return [each for each in self.changes().declared() if not is_bundled_file(each.face.file)]


class FontPreviews:
    @operation("font_preview", "view", via=WIDGET, slow=True)
    def preview(self, stack: str, whole: bool = False) -> list[PreviewFace]:
        """The bundled fonts that a font-family value names: their upright Latin faces, or with `whole` all."""
        return [
            PreviewFace.of(font.family, face, font.read(face.file))
            for font in bundled_fonts()
            if lists_family([stack], font.family)
            for face in font.faces
            if whole or (face.subset, face.style) == ("latin", "normal")
        ]
