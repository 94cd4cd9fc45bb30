"""Identity presets: a palette, fonts and logos that a user keeps and applies to any design."""

import posixpath
from collections.abc import Iterator, Mapping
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
from .brands.brand import PRESETS, applied_tokens, core_tokens, digest, roles
from .brands.mapping import Role, colours_of
from .colours import parse
from .formats import read_tokens
from .formats.shared import Imported
from .image_palette import palette_from_image
from .palette import COLOURS, FONTS, Mode
from .saved import Logo, LogoRole, SavedTokens
from .styling import Styling, token_file

_LOGOS = "assets/logos"


@dataclass(frozen=True)
class Preset:
    """`mapping` says where each core colour comes from, and `colours` are those that the brand states.

    `missing` are logos that an imported file named but that were not beside it.
    """

    id: str
    name: str
    tokens: Tokens
    logos: list[LogoRole]
    missing: list[str] = field(default_factory=list)
    mapping: list[Role] = field(default_factory=list)
    colours: Tokens = field(default_factory=dict)


def _preset(key: str, saved: SavedTokens, missing: list[str] | None = None) -> Preset:
    logos = list(saved.logos)
    return Preset(key, saved.name, core_tokens(saved), logos, missing or [], roles(saved), colours_of(saved.tokens))


class Presets:
    """
    >>> brand = ws.presets.import_file("DESIGN.md")
    >>> design.identity.apply(brand.id)
    """

    @operation("presets", "edit", via=NOT_THE_AGENT)
    def all(self) -> list[Preset]:
        """List the user's identity presets."""
        return [_preset(key, saved) for key, saved in PRESETS.all().items()]

    def __iter__(self) -> Iterator[Preset]:
        return iter(self.all())

    @operation("import_preset", "host", slow=True)
    def import_file(
        self, source: str | Path, name: str | None = None, mode: Mode = "light", also: list[str | Path] | None = None
    ) -> Preset:
        """Make a preset from a DESIGN.md, DTCG tokens, a CSS theme, a DSH preset, or the colours of an image.

        `also` are further DTCG files of the same set.
        """
        file, data = read_outside(source)
        return self.import_bytes(data, file, name, mode, given_path(source).parent, dict(map(read_outside, also or [])))

    def import_bytes(
        self,
        data: bytes,
        file: str,
        name: str | None = None,
        mode: Mode = "light",
        folder: Path | None = None,
        others: Mapping[str, bytes] | None = None,
    ) -> Preset:
        """`folder` is where logos that the file names are looked for."""
        logos, missing = dict[LogoRole, Logo](), []
        if file.lower().endswith(images.IMAGE_SUFFIXES):
            found = Imported("", palette_from_image(data, file, mode))
        else:
            found = read_tokens(data, file, mode, others)
            for role in (role for role in get_args(LogoRole) if role in found.logos):
                logo = (folder / found.logos[role]).resolve() if folder and included(found.logos[role]) else None
                if folder and logo and logo.is_relative_to(folder) and logo.is_file():
                    logos[role] = _logo(*read_outside(logo))
                else:
                    missing.append(found.logos[role])
        guidance = digest(found.prose)
        if name is None:
            stem = (found.name.strip() or Path(file).stem)[: MAX_TITLE_CHARACTERS - 4]
            known = PRESETS.all()
            for key, same in known.items():  # Running a cell again makes no second preset, and keeps corrections.
                is_named_alike = same.name.startswith(check_title(stem))
                if is_named_alike and (same.tokens, same.logos, same.guidance) == (found.tokens, logos, guidance):
                    return _preset(key, same, missing)
            taken = {preset.name.casefold() for preset in known.values()}
            name = next(free for free in numbered(check_title(stem), " ") if free.casefold() not in taken)
        saved = SavedTokens(
            name=check_title(name), tokens=found.tokens, logos=logos, guidance=guidance, notes=found.notes
        )
        if not (logos or roles(saved) or found.tokens.keys() & {*FONTS, "--radius", "--space"}):
            raise InvalidInputError(
                f"Nothing in {file} was recognised, so it was not imported. "
                f"It has {', '.join(list(found.tokens)[:5])}. "
                "Name its colours by their parts, such as background, text and primary."
            )
        return _preset(PRESETS.add(saved), saved, missing)

    @operation("correct_preset", "edit")
    def correct(self, preset: str, token: str, source: str | None = None) -> Preset:
        """Give a core colour, such as --bg, one of the preset's own colours. No `source` takes a correction back."""
        saved = PRESETS.get(preset)
        if token not in COLOURS:
            raise InvalidInputError(f"{token!r} is not a core colour. Use one of {', '.join(COLOURS)}.")
        if source is not None and source not in (stated := colours_of(saved.tokens)):
            raise InvalidInputError(f"{saved.name} has no colour {source!r}. It has {', '.join(list(stated)[:40])}.")
        saved.corrections = {role: name for role, name in (saved.corrections | {token: source}).items() if name}
        PRESETS.replace(preset, saved)
        return _preset(preset, saved)

    @operation("export_preset", "edit")
    def export(self, preset: str, format: Literal["design.md", "dtcg"] = "design.md") -> str:
        """A preset's tokens as the text of a DESIGN.md or of a DTCG file."""
        saved = PRESETS.get(preset)
        return token_file(format, saved.name, core_tokens(saved), guidance=saved.guidance)

    @operation("delete_preset", "edit")
    def delete(self, preset: str) -> None:
        """Delete a preset. Designs that use it keep their tokens and logos."""
        PRESETS.remove(preset)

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
        return _preset(PRESETS.add(saved), saved)

    @operation("apply_preset", "edit", writes=True, via=NOT_THE_AGENT)
    def apply(self, preset: str, page: str | None = None) -> Snapshot:
        """Set a preset's tokens on every page or on one, and put its logos in assets/logos/."""
        design, saved = self._design, PRESETS.get(preset)
        logos = {posixpath.join(_LOGOS, role + logo.suffix): logo.data for role, logo in saved.logos.items()}
        with design.folder.writing(), step(label := f"Applied the preset {saved.name}"):
            design.part(Styling).set_tokens(applied_tokens(preset, saved), page, prepare=True)
            return design.save(logos, label)


def _logo(name: str, data: bytes) -> Logo:
    return Logo.model_validate({"suffix": images.SUFFIXES[images.inspect(data, name).mime][0], "data": data})
