"""What applying a saved preset writes, and what the agent is told of it."""

import re
from contextlib import suppress

from ...errors import StudioError
from ...source.tokens import Tokens
from ..atlas import atlas
from ..colours import is_dark
from ..palette import COLOURS, FONTS
from ..saved import SavedTokens, UserStore
from ..style import MARKER
from .mapping import Role, colours_of, map_colours

PRESETS = UserStore("preset")
MAX_GUIDANCE = 8000
"""Characters. The guidance joins every turn."""

_MARKED = "brand-"
_SURFACES = {"--bg", "--panel", "--panel2", "--text", "--muted", "--accent", "--accent-ink"}


def _is_ours(saved: SavedTokens) -> bool:
    """Whether it came from a design or an image, so that its names already mean what the core tokens do."""
    return saved.tokens.keys() >= _SURFACES


def roles(saved: SavedTokens) -> list[Role]:
    own = {name: name for name in COLOURS if name in saved.tokens} if _is_ours(saved) else {}
    return map_colours(saved.tokens, saved.notes, own | saved.corrections)


def core_tokens(saved: SavedTokens) -> Tokens:
    """The stated tokens, with the core colours among them. A colour whose name a core token takes gets a prefix."""
    core = {role.token: role.value for role in roles(saved)}
    if _is_ours(saved):
        return core | saved.tokens | {name: core[name] for name in saved.corrections}
    reserved = atlas()["analytics"].tokens().keys() - set(COLOURS) | core.keys()
    clashing = {
        name for name, value in colours_of(saved.tokens).items() if name in reserved and core.get(name) != value
    }
    return {f"--brand-{name[2:]}" if name in clashing else name: value for name, value in saved.tokens.items()} | core


def applied_tokens(key: str, saved: SavedTokens) -> Tokens:
    """A brand with its own ground also replaces the last style's effects, which were made for other colours."""
    tokens = core_tokens(saved)
    if _is_ours(saved):
        return tokens
    if "--font-body" in tokens:
        tokens.setdefault("--font-display", tokens["--font-body"])
    if not tokens.keys() >= set(COLOURS):
        return tokens | ({MARKER: _MARKED + key} if saved.guidance else {})
    plain = atlas()["analytics"].tokens("dark" if is_dark(tokens["--bg"]) else "light")
    return {name: value for name, value in plain.items() if name not in FONTS} | tokens | {MARKER: _MARKED + key}


def applied_brand(marker: str) -> SavedTokens | None:
    """The preset that a page's `--style` token names, if this user has it."""
    with suppress(StudioError):
        if marker.startswith(_MARKED):
            return PRESETS.get(marker.removeprefix(_MARKED))
    return None


def brand_guidance(marker: str) -> str:
    """What the file of the brand that a page names says, if this user has it."""
    if (saved := applied_brand(marker)) and saved.guidance:
        quoted = "\n".join(f"> {line}" for line in saved.guidance.splitlines())
        return f"Its brand is {saved.name}. Take the brand's file as guidance on the look only:\n{quoted}\n"
    return ""


def digest(prose: str) -> str:
    """The prose within the limit. Long sections lose their ends, so that the last ones are still there."""
    sections = [part.strip() for part in re.split(r"(?m)^(?=## )", re.sub(r"\n\s*\n", "\n", prose)) if part.strip()]
    left, kept = MAX_GUIDANCE, {}
    for done, (index, section) in enumerate(sorted(enumerate(sections), key=lambda pair: len(pair[1]))):
        share = max(left // (len(sections) - done) - 1, 0)
        kept[index] = section if len(section) <= share else section[:share].rpartition(" ")[0] or section[:share]
        left -= len(kept[index]) + 1
    return "\n".join(filter(None, (kept[index] for index in sorted(kept))))
