"""The styles that a workspace can use: the user's own, those of extensions, then the atlas."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Literal

from .. import settings
from ..core.display import table
from ..core.extensions.extensions import AddedStyle, extensions
from ..core.operations.declaration import EVERYWHERE, WIDGET, operation
from ..errors import NotFoundError
from ..source.tokens import Tokens
from .atlas import atlas
from .defaults import DERIVED, derived
from .palette import COLOURS, FONTS, Mode
from .saved import SavedTokens, UserStore, custom_style
from .style import Style

CUSTOM_STYLES = UserStore("style", "my-")


@dataclass(frozen=True)
class StyleCard:
    id: str
    name: str
    group: str
    keywords: list[str]
    suits: str
    guidance: str
    mode: Mode
    light: Tokens
    dark: Tokens


@dataclass(frozen=True)
class Gallery:
    """All that the gallery and the tour need, so that neither asks again. `colours` and `fonts` name tokens."""

    styles: list[StyleCard]
    colours: list[str]
    fonts: list[str]
    scope: Literal["all", "page"]


class Styles:
    """
    >>> [style.id for style in ws.styles.search("finance")]
    >>> ws.styles["glass"].tokens(mode="dark")
    """

    def __iter__(self) -> Iterator[Style]:
        yield from (custom_style(key, saved, atlas()["analytics"]) for key, saved in CUSTOM_STYLES.all().items())
        yield from map(_added_style, extensions.styles)
        yield from atlas().values()

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def get(self, key: str) -> Style | None:
        return atlas().get(key) or next((style for style in self if style.id == key), None)

    def __getitem__(self, style: str | Style) -> Style:
        if found := style if isinstance(style, Style) else self.get(str(style)):
            return found
        with suppress(NotFoundError):
            CUSTOM_STYLES.get(str(style))  # A saved one that is not listed is damaged, and this says how.
        near = [s.id for s in self.search(str(style))] or get_close_matches(str(style), [s.id for s in self])
        hint = f"Did you mean {', '.join(near[:5])}?" if near else "List the styles to see their ids."
        raise NotFoundError(f"There is no style {style!r}. {hint}")

    @operation("styles", "view", via=EVERYWHERE)
    def search(self, query: str = "") -> list[Style]:
        """Find ready-made styles by a word, such as "finance"."""
        return [style for style in self if not query or style.matches(query)]

    @operation("gallery", "edit", via=WIDGET, slow=True)
    def gallery(self) -> Gallery:
        """Every style with its tokens in both modes."""
        cards = [
            StyleCard(s.id, s.name, s.group, s.keywords, s.suits, s.guidance, s.mode, *_both_modes(s)) for s in self
        ]
        return Gallery(cards, [*COLOURS, *DERIVED], FONTS, settings.load().style_scope)

    @operation("delete_style", "edit")
    def delete(self, style: str) -> None:
        """Delete a custom style. Designs that use it keep their tokens."""
        CUSTOM_STYLES.remove(style)

    def __repr__(self) -> str:
        return f"<Styles: {len(self)}>"

    def _repr_html_(self) -> str:
        return table(["Id", "Name", "Group", "Suits"], ((s.id, s.name, s.group, s.suits) for s in self))


def _both_modes(style: Style) -> tuple[Tokens, Tokens]:
    light, dark = style.tokens(), style.tokens("dark")
    return light | derived(light), dark | derived(dark)


def _added_style(added: AddedStyle) -> Style:
    style = custom_style(added.id, SavedTokens(name=added.name, tokens=added.tokens), atlas()["analytics"])
    return replace(style, group=added.pack, suits=f"From the {added.pack} pack")
