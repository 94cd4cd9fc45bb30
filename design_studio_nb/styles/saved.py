"""What a user keeps across workspaces: custom styles, identity presets and skins, one JSON file each."""

import hashlib
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict
from slugify import slugify

from .. import settings
from ..disk import disk_errors, replace_file
from ..errors import ConflictError, NotFoundError, StudioError
from .colours import parse, to_hex
from .palette import Mode, Seed, Tokens, palette
from .sheets import check_tokens
from .style import CUSTOM, Style

LogoRole = Literal["mark", "wordmark", "favicon"]
_SEEDS = ("--bg", "--panel", "--text", "--accent")


class Logo(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    suffix: Literal[".svg", ".png", ".jpg", ".webp", ".gif", ".ico", ".avif", ".bmp"]
    data: bytes


class Saved(BaseModel):
    name: str
    tokens: Annotated[Tokens, AfterValidator(check_tokens)]
    guidance: str = ""
    logos: dict[LogoRole, Logo] = {}


class Drawer:
    """The saved items of one kind, by id."""

    def __init__(self, kind: Literal["style", "preset", "skin"], prefix: str = "") -> None:
        self._kind, self._prefix = kind, prefix

    @property
    def _folder(self) -> Path:
        return settings.home() / f"{self._kind}s"

    def all(self) -> dict[str, Saved]:
        found = {}
        for file in sorted(self._folder.glob("*.json")):
            with suppress(ValueError, StudioError):  # One damaged file must not hide the others.
                found[file.stem] = Saved.model_validate_json(file.read_bytes())
        return found

    def get(self, key: str) -> Saved:
        if key not in (saved := self.all()):
            raise NotFoundError(f"There is no saved {self._kind} {key!r}. Saved: {', '.join(saved) or 'none yet'}.")
        return saved[key]

    def add(self, item: Saved) -> str:
        name = unicodedata.normalize("NFC", item.name).casefold()
        if any(unicodedata.normalize("NFC", other.name).casefold() == name for other in self.all().values()):
            raise ConflictError(f"A {self._kind} named “{item.name}” exists. Choose another name, or delete that one.")
        key = self._prefix + slugify(item.name, max_length=40)
        if key == self._prefix or (self._folder / f"{key}.json").exists():
            key += hashlib.sha256(name.encode()).hexdigest()[:6]
        replace_file(self._folder / f"{key}.json", item.model_dump_json(indent=2).encode())
        return key

    def remove(self, key: str) -> None:
        self.get(key)
        with disk_errors(f"delete the {self._kind}"):
            (self._folder / f"{key}.json").unlink()


def custom_style(key: str, saved: Saved, base: Style) -> Style:
    """The saved tokens as they are in their own mode, and derived colours in the other. `base` fills any gaps."""
    own = base.tokens() | saved.tokens
    bg, panel, text, accent = (to_hex(own[n])[:7] if parse(own[n]) else base.tokens()[n] for n in _SEEDS)
    seed = Seed(bg, panel, text, accent)

    def derive(mode: Mode) -> Tokens:
        return (
            base.tokens(mode) | palette(seed, mode) | saved.tokens if mode == seed.mode else own | palette(seed, mode)
        )

    return Style(key, saved.name, CUSTOM, [], "Saved from your own tokens", saved.guidance, bg, derive)
