"""Panels, style packs and skins that other code adds, by a call or through an entry point."""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, Literal

from slugify import slugify

from ...errors import InvalidInputError, NotFoundError
from ...signals import Lock, Signal
from ...source.text import Text
from ...source.tokens import Tokens, check_tokens
from ..design import BaseDesign
from ..display import table
from ..operations.declaration import LEVELS, Access, operation

GROUP = "design_studio_nb.extensions"
MAX_NAME_CHARACTERS = 60
Kind = Literal["panel", "styles", "skin"]

_source: ContextVar[str] = ContextVar("source", default="Python")


@dataclass(frozen=True)
class Installed:
    """`source` is the package that added it, or "Python". An entry point that failed is listed with its `error`."""

    kind: Kind | Literal["failed"]
    name: str
    source: str
    error: str | None = None


@dataclass(frozen=True)
class AddedPanel:
    title: str
    module: str
    calls: Mapping[str, "Callable[..., Any]"]
    access: Access


@dataclass(frozen=True)
class AddedStyle:
    id: str
    name: str
    pack: str
    tokens: Tokens


class Extensions:
    """What has been added in this process. Adding under a name that is taken replaces what had it.

    >>> from design_studio_nb import extensions
    >>> extensions.add_styles("Acme", {"Acme Day": {"--bg": "#fffdf7", "--accent": "#c2410c"}})
    """

    def __init__(self) -> None:
        self.changed: Signal[None] = Signal()
        self._items: dict[tuple[str, str], tuple[Installed, Any]] = {}
        self._discovering = Lock()
        self._discovered = False

    @property
    def panels(self) -> dict[str, AddedPanel]:
        return self._all("panel")

    @property
    def styles(self) -> list[AddedStyle]:
        return [style for pack in self._all("styles").values() for style in pack]

    @property
    def skins(self) -> dict[str, str]:
        """Each skin's CSS token text, by name."""
        return self._all("skin")

    def add_panel(
        self,
        title: str,
        module: str | Path,
        calls: Mapping[str, "Callable[..., Any]"] | None = None,
        access: Access = "host",
    ) -> None:
        """Add a panel to every Studio whose viewer has `access`.

        `module` is an ES module, as text or a Path. Its default export is called with `{el, call, onChange, signal}`.
        `call(name, arguments)` runs `calls[name](design, **arguments)` and resolves to its result.
        """
        if access not in LEVELS:
            raise InvalidInputError(f"access must be one of {', '.join(LEVELS)}, not {access!r}.")
        if broken := [name for name, function in (calls or {}).items() if not callable(function)]:
            raise InvalidInputError(f"calls[{broken[0]!r}] is not a function. Give one that takes the design.")
        self._add("panel", title, AddedPanel(title, _text(module), dict(calls or {}), access))

    def add_styles(self, pack: str, styles: Mapping[str, Mapping[str, str]]) -> None:
        """Add a group to the style gallery: each style's tokens by its name. Tokens left out are derived."""
        made: dict[str, AddedStyle] = {}
        for name, tokens in styles.items():
            if not isinstance(tokens, Mapping) or not all(isinstance(value, str) for value in tokens.values()):
                raise InvalidInputError(f"The style {name!r} must map tokens to text, as in {{'--bg': '#fff'}}.")
            key = f"{slugify(_name(pack))}--{slugify(_name(name))}"
            if key in made:
                raise InvalidInputError(f"{name!r} and {made[key].name!r} would get the same id. Rename one.")
            made[key] = AddedStyle(key, name, pack, check_tokens(dict(tokens)))
        self._add("styles", pack, list(made.values()))

    def add_skin(self, name: str, css: str | Path) -> None:
        """Add a skin for the Studio itself: CSS that declares tokens, as text or a Path."""
        self._add("skin", name, _text(css))

    def remove(self, name: str) -> None:
        """Take away whatever was added under a name."""
        if not (found := [item for item in self.installed() if item.name == name]):
            raise NotFoundError(f"No extension is named {name!r}. `extensions.installed()` lists them.")
        for item in found:
            del self._items[item.kind, name]
        self.changed.emit(None)

    @operation("extensions", "host")
    def installed(self) -> list[Installed]:
        """List the panels, style packs and skins that extensions have added."""
        self._discover()
        return [about for about, _ in list(self._items.values())]

    def call(self, title: str, name: str, design: BaseDesign, arguments: Mapping[str, Any]) -> Any:
        """Run one of a panel's functions, as its module does."""
        panel = self.panels.get(title)
        if panel is None or name not in panel.calls:
            raise NotFoundError(f"The panel {title!r} has no function {name!r}. List it in add_panel's `calls`.")
        return panel.calls[name](design, **arguments)

    def _all(self, kind: Kind) -> dict[str, Any]:
        self._discover()
        return {about.name: item for about, item in list(self._items.values()) if about.kind == kind}

    def _add(self, kind: Kind, name: str, item: object) -> None:
        self._discover()  # First, so that a call outranks a package.
        self._items[kind, _name(name)] = (Installed(kind, name, _source.get()), item)
        self.changed.emit(None)

    def _discover(self) -> None:
        with self._discovering:
            if not self._discovered:
                self._discovered = True
                for entry in entry_points(group=GROUP):
                    self._load(entry)

    def _load(self, entry: EntryPoint) -> None:
        source = f"{entry.dist.name} {entry.dist.version}" if entry.dist else entry.value
        token = _source.set(source)
        try:
            entry.load()(self)
        except (Exception, SystemExit) as error:  # Another package's fault must not stop the Studio.
            about = Installed("failed", entry.name, source, f"{type(error).__name__}: {error}")
            self._items["failed", entry.name] = (about, None)
        finally:
            _source.reset(token)

    def __repr__(self) -> str:
        return f"<Extensions: {', '.join(item.name for item in self.installed()) or 'none'}>"

    def _repr_html_(self) -> str:
        rows = ((item.name, item.error or item.kind, item.source) for item in self.installed())
        return table(["Name", "Kind", "From"], rows)


def _name(name: str) -> str:
    if not isinstance(name, str) or not slugify(name) or len(name) > MAX_NAME_CHARACTERS:
        raise InvalidInputError(f"{name!r} is not a name. Use letters or digits, {MAX_NAME_CHARACTERS} at most.")
    return name


def _text(given: str | Path) -> str:
    if isinstance(given, str):
        return given
    try:
        return Text.decode(Path(given).read_bytes()).value
    except OSError as error:
        raise NotFoundError(f"{given} cannot be read: {error.strerror}. Check the path.") from error


extensions = Extensions()
