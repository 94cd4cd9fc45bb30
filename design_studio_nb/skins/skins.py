"""Skins: the look of the Studio itself. They belong to the user, and never touch a design."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .. import settings
from ..agent.models.providers import configured
from ..agent.usage.meter import Meter
from ..core.extensions.extensions import extensions
from ..core.naming import check_title, numbered, title_from_request
from ..core.operations.declaration import operation
from ..core.requests import check_request
from ..core.workspace import BaseWorkspace
from ..disk import given_path
from ..errors import AgentError, InvalidInputError, NotFoundError
from ..signals import Signal
from ..source.text import Text
from ..source.tokens import Tokens
from ..store.documents import read_document
from ..styles.catalogue import Styles
from ..styles.palette import Mode
from ..styles.saved import SavedTokens, UserStore
from .colours import css_tokens, skin_from

ASK_SECONDS = 120
FOLLOW = "jupyter"
OWN_SKINS = UserStore("skin", "my-")
skin_changed: Signal[None] = Signal()

_ADDED = "added:"
_SAFE_DECLARATION = re.compile(r"--[a-z-]+:[#\w.,() -]+")
_INSTRUCTIONS = (
    "You choose the colours of a design tool's own interface. Answer with one CSS rule and nothing else: "
    ":root { --bg: #…; --text: #…; --accent: #…; --radius: …px }. --bg is nearly white or nearly black, with a tint."
)


@dataclass(frozen=True)
class Skin:
    """`tokens` are the Studio's own variables. One that is `own` was made by the user, who can delete it."""

    id: str
    name: str
    tokens: Tokens
    own: bool = False

    @property
    def css(self) -> str:
        # A saved skin is a file that anyone may have edited, so no address gets through here either.
        written = (f"{name}:{value}" for name, value in self.tokens.items())
        safe = [text for text in written if _SAFE_DECLARATION.fullmatch(text) and "url" not in text.lower()]
        scheme = self.tokens.get("--scheme")
        safe += [f"color-scheme:{scheme}!important"] if scheme in ("light", "dark") else []
        return f"section.studio{{{';'.join(safe)}}}" if safe else ""


_BUILT_IN = [
    Skin(FOLLOW, "Follow Jupyter", {}),
    Skin("light", "Light", {"--scheme": "light", "--surface": "#ffffff", "--ink": "#000000", "--brand": "#1976d2"}),
    Skin("dark", "Dark", {"--scheme": "dark", "--surface": "#1c1d21", "--ink": "#ffffff", "--brand": "#2196f3"}),
    Skin(
        "monochrome",
        "Monochrome",
        {"--surface": "light-dark(#ffffff, #1a1a1a)", "--ink": "light-dark(#000000, #ffffff)", "--brand": "#777777"}
        | {"--accent": "light-dark(#1a1a1a, #5c5c5c)"}
        | dict.fromkeys(("--accent-text", "--danger", "--warning", "--success"), "var(--ink)"),
    ),
]


class Skins:
    """Each way of making a skin also puts it on.

    >>> ws.skins.use("monochrome")
    >>> ws.skins.from_style("swiss", mode="dark")
    """

    def __init__(self, workspace: BaseWorkspace) -> None:
        self._workspace = workspace

    @operation("skins", "host", slow=True)
    def all(self) -> list[Skin]:
        """List the skins of the Studio: its own, the user's, and those of extensions."""
        own = [Skin(key, saved.name, saved.tokens, own=True) for key, saved in OWN_SKINS.all().items()]
        added = []
        for name, css in extensions.skins.items():
            with suppress(InvalidInputError):  # `use` says what is wrong with it.
                added.append(_added(name, css))
        return [*_BUILT_IN, *own, *added]

    @property
    def current(self) -> Skin:
        """A skin that has since been deleted or uninstalled gives way to Jupyter's theme."""
        chosen = settings.load().skin
        return next((s for s in _BUILT_IN if s.id == chosen), None) or self._find(chosen) or _BUILT_IN[0]

    @operation("use_skin", "host")
    def use(self, skin: str) -> Skin:
        """Put a skin on every Studio, given its id or name."""
        if (found := self._find(skin)) is None:
            if skin in extensions.skins:
                _added(skin, extensions.skins[skin])
            raise NotFoundError(f"There is no skin {skin!r}. Use one of {', '.join(s.id for s in self.all())}.")
        settings.update(skin=found.id)
        skin_changed.emit(None)
        return found

    @operation("import_skin", "host", via=frozenset(["cli"]))
    def import_css(self, source: str | Path, name: str | None = None) -> Skin:
        """Make a skin from a CSS token file, such as a design's css/token.css."""
        if (data := read_document(path := given_path(source))) is None:
            raise NotFoundError(f"There is no file {path}. Give the path of a CSS file.")
        return self.import_bytes(data, name or path.stem)

    def import_bytes(self, data: bytes, name: str) -> Skin:
        return self._keep(name, skin_from(css_tokens(Text.decode(data).value)))

    @operation("skin_from_style", "host", slow=True)
    def from_style(self, style: str, mode: Mode | None = None) -> Skin:
        """Make a skin from a style of the atlas, in `mode` or else the one that it was drawn in."""
        found = Styles()[style]
        return self._keep(f"{found.name}, {mode or found.mode}", skin_from(found.tokens(mode or found.mode)))

    @operation("ask_for_skin", "host", slow=True)
    def ask(self, description: str) -> Skin:
        """Have the connected model make a skin from a description, such as "a forest at dusk"."""
        from ..agent.llm.images import look

        meter = Meter("skin", lambda: (str(self._workspace.path), ""))
        answer = look(configured(settings.load()), _INSTRUCTIONS, [check_request(description)], ASK_SECONDS, meter)
        try:
            tokens = skin_from(css_tokens(":root{" + answer.partition("{")[2]))
        except InvalidInputError:
            raise AgentError("The model's answer held no colours. Ask again, or in other words.") from None
        return self._keep(title_from_request(description), tokens)

    @operation("delete_skin", "host")
    def delete(self, skin: str) -> None:
        """Delete one of the user's own skins."""
        OWN_SKINS.remove(skin)
        skin_changed.emit(None)

    def _find(self, skin: str) -> Skin | None:
        skins = self.all()
        return next((s for s in skins if s.id == skin), None) or next((s for s in skins if s.name == skin), None)

    def _keep(self, name: str, tokens: Tokens) -> Skin:
        saved, name = OWN_SKINS.all(), check_title(name[:70])
        if same := next((key for key, item in saved.items() if (item.name, item.tokens) == (name, tokens)), None):
            return self.use(same)
        taken = {item.name.casefold() for item in saved.values()}
        free = next(n for n in numbered(name, " ") if n.casefold() not in taken)
        return self.use(OWN_SKINS.add(SavedTokens(name=free, tokens=tokens)))

    def __repr__(self) -> str:
        return f"<Skins: {', '.join(skin.id for skin in self.all())}>"


def _added(name: str, css: str) -> Skin:
    return Skin(f"{_ADDED}{name}", name, skin_from(css_tokens(css)))
