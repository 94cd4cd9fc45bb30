"""What a user keeps across workspaces: custom styles, identity presets and skins, one JSON file each."""

import hashlib
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError
from slugify import slugify

from .. import settings
from ..disk import disk_errors, replace_file
from ..errors import ConflictError, InvalidInputError, NotFoundError, StorageError, StudioError
from ..source.text import Text
from ..source.tokens import Tokens, check_tokens
from ..validation import describe_faults
from .colours import parse, to_hex
from .palette import Mode, Seed, palette
from .style import CUSTOM, Style

LogoRole = Literal["mark", "wordmark", "favicon"]
_SEEDS = ("--bg", "--panel", "--text", "--accent")


class Logo(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    suffix: Literal[".svg", ".png", ".jpg", ".webp", ".gif", ".ico", ".avif", ".bmp"]
    data: bytes


class SavedTokens(BaseModel):
    name: str
    tokens: Annotated[Tokens, AfterValidator(check_tokens)]
    guidance: str = ""
    logos: dict[LogoRole, Logo] = {}
    notes: dict[str, str] = {}
    """What a brand's prose says of each colour."""
    corrections: dict[str, str] = {}
    """The stated colour that the user chose for a core token."""


class UserStore:
    """The saved items of one kind, by id."""

    def __init__(self, kind: Literal["style", "preset", "skin"], prefix: str = "") -> None:
        self._kind, self._prefix = kind, prefix

    @property
    def _folder(self) -> Path:
        return settings.home() / f"{self._kind}s"

    def all(self) -> dict[str, SavedTokens]:
        found = {}
        for file in sorted(self._folder.glob("*.json")):
            with suppress(StudioError):  # One damaged file must not hide the others. `get` says what is wrong.
                found[file.stem] = _read(file)
        return found

    def get(self, key: str) -> SavedTokens:
        return _read(self._file(key))

    def add(self, item: SavedTokens) -> str:
        name = unicodedata.normalize("NFC", item.name).casefold()
        if any(unicodedata.normalize("NFC", other.name).casefold() == name for other in self.all().values()):
            raise ConflictError(f"A {self._kind} named “{item.name}” exists. Choose another name, or delete that one.")
        key = self._prefix + slugify(item.name, max_length=40)
        if key == self._prefix or (self._folder / f"{key}.json").exists():
            key += hashlib.sha256(name.encode()).hexdigest()[:6]
        replace_file(self._folder / f"{key}.json", item.model_dump_json(indent=2).encode())
        return key

    def replace(self, key: str, item: SavedTokens) -> None:
        replace_file(self._file(key), item.model_dump_json(indent=2).encode())

    def remove(self, key: str) -> None:
        with disk_errors(f"delete the {self._kind}"):
            self._file(key).unlink()

    def _file(self, key: str) -> Path:
        if found := next((file for file in self._folder.glob("*.json") if file.stem == key), None):
            return found
        raise NotFoundError(f"There is no saved {self._kind} {key!r}. Saved: {', '.join(self.all()) or 'none yet'}.")


def _read(file: Path) -> SavedTokens:
    with disk_errors(f"read {file}"):
        text = Text.decode(file.read_bytes()).value
    try:
        return SavedTokens.model_validate_json(text)
    except (ValidationError, InvalidInputError) as error:
        raise StorageError(f"{file} is damaged ({describe_faults(error)}). Fix it, or delete it.") from error


def custom_style(key: str, saved: SavedTokens, base: Style) -> Style:
    """The saved tokens as they are in their own mode, and derived colours in the other. `base` fills any gaps."""
    own = base.tokens() | saved.tokens
    bg, panel, text, accent = (to_hex(own[n])[:7] if parse(own[n]) else base.tokens()[n] for n in _SEEDS)
    seed = Seed(bg, panel, text, accent)

    def derive(mode: Mode) -> Tokens:
        return (
            base.tokens(mode) | palette(seed, mode) | saved.tokens if mode == seed.mode else own | palette(seed, mode)
        )

    return Style(key, saved.name, CUSTOM, [], "Saved from your own tokens", saved.guidance, bg, derive)
