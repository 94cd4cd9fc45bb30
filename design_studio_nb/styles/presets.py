"""Identity presets: a palette, fonts and logos that a user keeps and applies to any design."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

from ..core.assets import images
from ..core.assets.outside_files import read_outside
from ..core.design import BaseDesign
from ..core.history import Snapshot
from ..core.naming import MAX_TITLE_CHARACTERS, check_title, numbered
from ..core.operations.declaration import NOT_THE_AGENT, operation
from ..disk import given_path
from ..errors import InvalidInputError
from ..source.tokens import Tokens
from ..store.paths import included
from ..store.steps import step
from .colours import ink_on, parse
from .formats import read_tokens
from .image_palette import palette_from_image
from .palette import FONTS, Mode
from .saved import Logo, LogoRole, SavedTokens, UserStore
from .styling import Styling, token_file

_PRESETS = UserStore("preset")
_LOGOS = "assets/logos"


@dataclass(frozen=True)
class Preset:
    """`missing` are logos that an imported file named but that were not beside it."""

    id: str
    name: str
    tokens: Tokens
    logos: list[LogoRole]
    missing: list[str] = field(default_factory=list)


class Presets:
    """
    >>> brand = ws.presets.import_file("DESIGN.md")
    >>> design.identity.apply(brand.id)
    """

    @operation("presets", "edit", via=NOT_THE_AGENT)
    def all(self) -> list[Preset]:
        """List the user's identity presets."""
        return [Preset(key, saved.name, saved.tokens, list(saved.logos)) for key, saved in _PRESETS.all().items()]

    def __iter__(self) -> Iterator[Preset]:
        return iter(self.all())

    @operation("import_preset", "host", slow=True)
    def import_file(self, source: str | Path, name: str | None = None, mode: Mode = "light") -> Preset:
        """Make a preset from a DESIGN.md, DTCG tokens, a DSH preset, or the colours of an image."""
        file, data = read_outside(source)
        return self.import_bytes(data, file, name, mode, given_path(source).parent)

    def import_bytes(
        self, data: bytes, file: str, name: str | None = None, mode: Mode = "light", folder: Path | None = None
    ) -> Preset:
        """`folder` is where logos that the file names are looked for."""
        logos, missing, own_name = dict[LogoRole, Logo](), [], ""
        if file.lower().endswith(images.IMAGE_SUFFIXES):
            tokens = palette_from_image(data, file, mode)
        else:
            found = read_tokens(data, file)
            tokens, own_name = found.tokens, found.name
            for role in (role for role in get_args(LogoRole) if role in found.logos):
                logo = (folder / found.logos[role]).resolve() if folder and included(found.logos[role]) else None
                if folder and logo and logo.is_relative_to(folder) and logo.is_file():
                    logos[role] = _logo(*read_outside(logo))
                else:
                    missing.append(found.logos[role])
        if name is None:
            stem = (own_name.strip() or Path(file).stem)[: MAX_TITLE_CHARACTERS - 4]
            taken = {preset.name.casefold() for preset in self}
            name = next(free for free in numbered(check_title(stem), " ") if free.casefold() not in taken)
        saved = SavedTokens(name=check_title(name), tokens=tokens, logos=logos)
        return Preset(_PRESETS.add(saved), saved.name, tokens, list(logos), missing)

    @operation("export_preset", "edit")
    def export(self, preset: str, format: Literal["design.md", "dtcg"] = "design.md") -> str:
        """A preset's tokens as the text of a DESIGN.md or of a DTCG file."""
        saved = _PRESETS.get(preset)
        return token_file(format, saved.name, saved.tokens)

    @operation("delete_preset", "edit")
    def delete(self, preset: str) -> None:
        """Delete a preset. Designs that use it keep their tokens and logos."""
        _PRESETS.remove(preset)

    def __repr__(self) -> str:
        return f"<Presets {', '.join(preset.id for preset in self)}>"


class Identity:
    """A design's palette, fonts and logos, to and from a preset.

    >>> design.identity.save("Acme", logos={"mark": "assets/images/logo.svg"})
    """

    def __init__(self, design: BaseDesign) -> None:
        self._design = design

    @operation("save_preset", "edit")
    def save(self, name: str, logos: dict[LogoRole, str] | None = None, page: str | None = None) -> Preset:
        """Keep the design's colours and fonts as a preset. `logos` names images in the design."""
        design = self._design
        tokens = {
            token: value for token, value in design.part(Styling).tokens(page).items() if token in FONTS or parse(value)
        }
        if not tokens:
            raise InvalidInputError("This page has no colour or font tokens. Extract tokens or apply a style first.")
        kept = {role: _logo(path, design.read_bytes(path)) for role, path in (logos or {}).items()}
        saved = SavedTokens(name=check_title(name), tokens=tokens, logos=kept)
        return Preset(_PRESETS.add(saved), saved.name, tokens, list(kept))

    @operation("apply_preset", "edit", writes=True, via=NOT_THE_AGENT)
    def apply(self, preset: str, page: str | None = None) -> Snapshot:
        """Set a preset's tokens on every page or on one, and put its logos in assets/logos/."""
        design, saved = self._design, _PRESETS.get(preset)
        ink = {"--accent-ink": ink_on(accent)} if parse(accent := saved.tokens.get("--accent", "")) else {}
        logos = {posixpath.join(_LOGOS, role + logo.suffix): logo.data for role, logo in saved.logos.items()}
        with design.folder.writing(), step(label := f"Applied the preset {saved.name}"):
            design.part(Styling).set_tokens(ink | saved.tokens, page)
            return design.save(logos, label)


def _logo(name: str, data: bytes) -> Logo:
    return Logo.model_validate({"suffix": images.SUFFIXES[images.inspect(data, name).mime][0], "data": data})
