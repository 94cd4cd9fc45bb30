"""Tokens in a stylesheet: `:root` variables, Tailwind's `@theme`, and shadcn's themes."""

import re

from ...source.css import Css
from ...source.declarations import rule_declarations
from ...source.tokens import Tokens, resolved
from ..colours import parse
from ..palette import Mode
from .shared import Imported, with_usual_sizes

_THEME = re.compile(r"@theme\b[\w ]*(?=\s*\{)")
_ROOT = re.compile(r"(?:^|,)\s*(?::root|html|body|:host)\s*(?:,|$)")
_FONT_OR_RADIUS = re.compile(r"-(font|radius|radii)")
_WRAPPED = re.compile(r"(?:hsl|rgb|oklch)a?\(\s*(var\([^()]+\))\s*\)")
_HSL_CHANNELS = re.compile(r"[\d.]+(?:deg)?,? [\d.]+%,? [\d.]+%(?: / [\d.]+%?)?")


def read(text: str, mode: Mode) -> Imported:
    """In the dark mode, a dark theme's values replace the others."""
    text = _THEME.sub(":root", text)
    plain, dark = Tokens(), Tokens()
    for rule in Css(text).rules:
        conditions = " ".join(condition for condition in rule.conditions if not condition.startswith("@layer"))
        is_dark = "dark" in rule.selector + conditions
        if is_dark or (_ROOT.search(rule.selector) and not conditions):
            items = rule_declarations(text[rule.start : rule.end])
            values = {item.name: item.value for item in items if item.name.startswith("--") and item.value}
            (dark if is_dark else plain).update(values)
    stated = (plain | dark) if mode == "dark" or not plain else plain
    # shadcn once kept bare HSL channels, and wrapped them where they were used.
    stated = {name: f"hsl({value})" if _HSL_CHANNELS.fullmatch(value) else value for name, value in stated.items()}
    tokens = resolved({name: _WRAPPED.sub(r"\1", value) for name, value in stated.items()})
    usable = {name: value for name, value in tokens.items() if parse(value) or _FONT_OR_RADIUS.search(name)}
    return Imported("", with_usual_sizes({name: value for name, value in usable.items() if "var(" not in value}))
