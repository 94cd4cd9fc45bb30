"""A design's look: applying styles to it, and taking its tokens out."""

import random
import re
from collections.abc import Iterable
from typing import Literal

from ..core.byte_order_marks import marked_where_needed
from ..core.design import BaseDesign
from ..core.designs.alternatives import subject_title
from ..core.fonts.fonts import Fonts
from ..core.history import Snapshot
from ..core.naming import check_title
from ..core.operations.declaration import EVERYWHERE, WARNING, WIDGET, operation
from ..core.pages.pages import MANIFEST, Page, find_page
from ..core.version import Version
from ..errors import InvalidInputError
from ..source.markdown import fenced
from ..source.text import Text
from ..source.tokens import Tokens, check_tokens, resolved
from ..store.paths import TOKENS
from .brands.brand import applied_brand, brand_guidance
from .catalogue import CUSTOM_STYLES, Styles
from .colours import is_dark, parse
from .defaults import DERIVED, derived
from .extraction.extract import extract
from .extraction.followers import NUMBERED
from .extraction.page_colours import page_colours
from .formats import design_md, dtcg
from .image_palette import palette_from_image
from .palette import COLOURS, FONTS, Mode
from .preparation import Preparation, TourCopy, is_out_of_reach, is_ready, tour_copy, uses
from .saved import SavedTokens
from .sheets import Sheets
from .style import MARKER, Style

QUOTED_TOKEN_CHARACTERS = 4000
_RECALLED_STEPS = 200
_HOW_TO_PAINT = (
    "Paint the page with `background: var(--bg-image), var(--bg)` and surfaces with `background: var(--panel-image), "
    "var(--panel)`, `var(--shadow)` and `var(--border-width)`."
)
_OUT_OF_REACH = "little changed, because the colours come from outside the page's own stylesheets"


class Styling:
    """
    >>> design.apply_style("swiss", mode="dark")
    >>> design.styling.shuffle("fonts")
    >>> design.styling.export_tokens("design.md")
    """

    def __init__(self, design: BaseDesign) -> None:
        self._design = design
        self._styles = Styles()

    def tokens(self, page: str | None = None, revision: str | None = None) -> Tokens:
        """The tokens in force on a page, with those that merely name another resolved."""
        tokens = resolved(self._declared(page, revision))
        return {name: value for name, value in tokens.items() if name not in (MARKER, *DERIVED)}

    def current(self, page: str | None = None) -> Style | None:
        """The style that was last applied to a page."""
        return self._styles.get(key) if (key := self._marker(page)) else None

    def _marker(self, page: str | None) -> str:
        return self._declared(page).get(MARKER, "")

    def _declared(self, page: str | None, revision: str | None = None) -> Tokens:
        design = self._design
        shown = find_page(Version.at(design, revision).manifest, page) if revision else design.pages[page]
        return Sheets(design.site(revision).read).tokens(shown.path)

    def guidance(self, page: str | None = None) -> str:
        """What an agent should know of the page's style or brand. Empty without one."""
        key = self._marker(page) if len(self._design.pages) else ""
        style = self._styles.get(key) if key else None
        return f"Its style is {style.name}. {style.guidance} {_HOW_TO_PAINT}" if style else brand_guidance(key)

    @operation("apply_style", "edit", writes=True, via=EVERYWHERE)
    def apply(self, style: str, page: str | None = None, mode: Mode = "light", keep_fonts: bool = False) -> str:
        """Set a style's tokens on all pages or one, and return them. A font that a request named stays."""
        design, chosen = self._design, self._styles[style]
        kept = {name: font for name, font in self.tokens(page).items() if name in FONTS}
        kept = kept if keep_fonts else self._asked_for(kept)
        tokens = chosen.tokens(mode) | kept | {MARKER: chosen.id}
        self.set_tokens(tokens, page, f"Applied the style {chosen.name}", prepare=True)
        notes = [f"Kept {name}: {font}." for name, font in kept.items()]
        if is_out_of_reach(Sheets(design.site().read), design.pages[page].path):
            notes.append(f"{WARNING} The tokens are set, but {_OUT_OF_REACH}. Use the tokens in the page.")
        return "\n\n".join([*notes, self.guidance(page), self._quoted_tokens(page)])

    def _asked_for(self, fonts: Tokens) -> Tokens:
        """Those whose first family is named in the design's request, or in a later one, which labels its step."""
        labels = (step.label for step in self._design.history.latest(_RECALLED_STEPS))
        said = "\n".join([self._design.request or "", *labels])
        families = {name: re.escape(font.partition(",")[0].strip(" \"'")) for name, font in fonts.items()}
        return {name: fonts[name] for name, family in families.items() if re.search(rf"(?ai)\b{family}\b", said)}

    def _quoted_tokens(self, page: str | None) -> str:
        sheet = Text.decode(self._design.folder.read(TOKENS) or b"").value
        if page is None and MARKER in sheet and len(sheet) <= QUOTED_TOKEN_CHARACTERS:
            return f"{TOKENS} is now:\n{fenced(sheet, 'css')}"
        return "The tokens are now:\n" + "\n".join(f"{name}: {value};" for name, value in self.tokens(page).items())

    @operation("mix_style", "edit", writes=True, via=WIDGET)
    def mix(
        self,
        style: str | None = None,
        palette: str | None = None,
        fonts: str | None = None,
        page: str | None = None,
        mode: Mode = "light",
        seen: Tokens | None = None,
    ) -> Snapshot:
        """Apply any of: one style, the colours of another, and the fonts of a third.

        `seen` holds the tokens' values in the preview, which show what theme is in force there.
        """
        styles, tokens, applied = self._styles, Tokens(), []
        if style is not None:
            tokens = styles[style].tokens(mode) | {MARKER: styles[style].id}
            applied.append(f"the style {styles[style].name}")
        for source, names, what in ((palette, COLOURS, "colours"), (fonts, FONTS, "fonts")):
            if source is not None:
                tokens |= {name: value for name, value in styles[source].tokens(mode).items() if name in names}
                applied.append(f"the {what} of {styles[source].name}")
        if not applied:
            raise InvalidInputError("Nothing was chosen. Give a style, a palette or fonts.")
        return self.set_tokens(tokens, page, f"Applied {' and '.join(applied)}", seen, prepare=True)

    @operation("shuffle_style", "edit", writes=True)
    def shuffle(self, part: Literal["palette", "fonts"] = "palette", page: str | None = None) -> Snapshot:
        """Take the colours or the fonts of a random style, and keep the rest."""
        if part not in ("palette", "fonts"):
            raise InvalidInputError(f"{part!r} cannot be shuffled. Use 'palette' or 'fonts'.")
        now = self.tokens(page)
        mode = _mode(now)
        telling = "--accent" if part == "palette" else "--font-display"
        styles = list(self._styles)
        other = next(s.id for s in random.sample(styles, len(styles)) if s.tokens(mode)[telling] != now.get(telling))
        return self.mix(None, other if part == "palette" else None, other if part == "fonts" else None, page, mode)

    @operation("apply_image_palette", "edit", writes=True, slow=True)
    def apply_image_palette(self, image: str, page: str | None = None) -> Snapshot:
        """Take the colours of one of the design's images, and stay light or dark as the design is."""
        tokens = palette_from_image(self._design.read_bytes(image), image, _mode(self.tokens(page)))
        return self.set_tokens(tokens, page, f"Applied the colours of {image}", prepare=True)

    def set_tokens(
        self,
        tokens: Tokens,
        page: str | None = None,
        label: str = "Set tokens",
        seen: Tokens | None = None,
        *,
        prepare: bool = False,
    ) -> Snapshot:
        """Write tokens where they take effect. Other tokens, comments and theme blocks stay.

        With `prepare`, or with every core colour, pages with fixed colours and fonts are first made to use tokens.
        """
        design = self._design
        check_tokens(tokens)
        with design.folder.writing():
            manifest, sheets = design.pages.manifest(), Sheets(design.site().read, seen)
            target, pages = find_page(manifest, page), _own_sheets(manifest.pages)
            whole, scope = tokens.keys() >= set(COLOURS), [target.path] if page else list(pages)
            out_of_reach = is_out_of_reach(sheets, target.path)
            prepared = Preparation(sheets, pages if prepare or whole else {})
            if whole:
                tokens = {name: value for each in scope for name, value in prepared.followers(each).items()} | tokens
            if tokens.keys() & COLOURS and any(
                (whole and prepared.defaults(each)) or uses(sheets, each) & {*DERIVED} for each in scope
            ):
                tokens = derived(resolved(sheets.tokens(target.path) | prepared.extracted | tokens)) | tokens
            if page is None:
                sheets.set_everywhere(pages, prepared.extracted | tokens)
            else:
                if prepared.extracted:
                    sheets.set_everywhere(pages, prepared.extracted)
                own = _own_sheet(target) or f"css/pages/{target.id}.tokens.css"
                sheets.set_on_page(target.path, design.check_path(own), tokens)
                if target.tokens != own:
                    manifest.pages[manifest.pages.index(target)] = target.model_copy(update={"tokens": own})
                    sheets.changed[MANIFEST] = manifest.dump()
                label += f" to {target.name or target.id}"
            prepared.link_defaults(scope if whole else [])
            sheets.drop_stale_hashes(pages)
            label += f", but {_OUT_OF_REACH}" * out_of_reach
            files = design.part(Fonts).along_with(sheets.changed, tokens.values())
            return Snapshot(design.folder, design.folder.write(marked_where_needed(design.folder, files), label))

    @operation("tour_copy", "edit", via=WIDGET, slow=True)
    def tour_copy(self, page: str | None = None) -> TourCopy:
        """What applying any style would first change in a page, for the tour to show. Nothing is written."""
        design = self._design
        return tour_copy(Sheets(design.site().read), _own_sheets(design.pages.all()), design.pages[page].path)

    @operation("extract_tokens", "edit", writes=True, slow=True)
    def extract_tokens(self) -> Tokens:
        """Lift literal colours, fonts and corners into tokens for styles to change. The pages look as before."""
        design = self._design
        with design.folder.writing():
            pages, sheets = _own_sheets(design.pages.all()), Sheets(design.site().read)
            ready = any(is_ready(sheets, page) for page in pages)
            if tokens := extract(sheets, list(pages), page_colours(sheets, list(pages)), keep_tokens=ready):
                sheets.set_everywhere(pages, tokens)
                sheets.drop_stale_hashes(pages)
                design.save(sheets.changed, f"Extracted {len(tokens)} tokens")
            return tokens

    @operation("save_style", "edit")
    def save_style(self, name: str, page: str | None = None) -> Style:
        """Keep a page's tokens as a custom style, for use in any workspace."""
        if not (tokens := {name: value for name, value in self.tokens(page).items() if not NUMBERED.fullmatch(name)}):
            raise InvalidInputError("This page has no tokens to save. Extract tokens or apply a style first.")
        base = self.current(page)
        saved = SavedTokens(name=check_title(name), tokens=tokens, guidance=base.guidance if base else "")
        return self._styles[CUSTOM_STYLES.add(saved)]

    @operation("export_tokens", "edit")
    def export_tokens(self, format: Literal["design.md", "dtcg"] = "design.md", page: str | None = None) -> str:
        """The design's tokens as the text of a DESIGN.md or of a DTCG file."""
        return self.token_file(format, page)

    def token_file(self, format: str, page: str | None = None, revision: str | None = None) -> str:
        """A DESIGN.md also holds the design's request, and the guidance of its style or brand."""
        key = self._declared(page, revision).get(MARKER, "")
        source = (self._styles.get(key) or applied_brand(key)) if key else None
        design, guidance = self._design, source.guidance if source else ""
        return token_file(format, subject_title(design), self.tokens(page, revision), design.request or "", guidance)


def _own_sheet(page: Page) -> str | None:
    """A manifest written elsewhere may name the shared token file as a page's own."""
    return page.tokens if page.tokens and page.tokens.startswith("css/pages/") else None


def _own_sheets(pages: Iterable[Page]) -> dict[str, str | None]:
    return {page.path: _own_sheet(page) for page in pages}


def _mode(tokens: Tokens) -> Mode:
    return "dark" if parse(tokens.get("--bg", "")) and is_dark(tokens["--bg"]) else "light"


def token_file(format: str, name: str, tokens: Tokens, overview: str = "", guidance: str = "") -> str:
    if format not in ("design.md", "dtcg"):
        raise InvalidInputError(f"{format!r} is not a token format. Use 'design.md' or 'dtcg'.")
    return dtcg.write(name, tokens) if format == "dtcg" else design_md.write(name, tokens, overview, guidance)
