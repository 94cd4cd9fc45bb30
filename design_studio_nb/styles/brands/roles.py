"""The words that people use for each core colour, in a token's name or in the prose about it."""

import re
from collections.abc import Mapping

from ...source.tokens import Tokens

# The likeliest name comes first. A name matches whatever the order of its words.
_NAMES = {
    "--bg": "bg, canvas, background, page, page background, bg page, body bg, "
    "背景, 背景色, 背景颜色, surface, paper, base 100, neutral",
    "--text": "text, ink, foreground, fg, on background, on surface, text primary, body, base content, heading, "
    "文字, 文字色, 文字颜色, 文本, 文本色, 文本颜色, 正文",
    "--accent": "primary, accent, brand, brand primary, primary 500, primary 600, brand 500, brand 600, cta, action, "
    "主色, 主色调, 主题色, 品牌色, 强调色, link",
    "--panel": "panel, card, surface card, surface container, surface 1, background paper, surface, surface elevated, "
    "surface soft, canvas soft, background secondary, base 200, bg card, card background, bg surface, 卡片",
    "--panel2": "panel 2, surface 2, surface container high, surface variant, surface strong, surface soft, muted, "
    "canvas soft, base 300",
    "--border": "border, hairline, outline variant, divider, outline, stroke, line, rule, 边框",
    "--muted": "muted foreground, muted, mute, text muted, ink muted, ink mute, text secondary, on surface variant, "
    "ink subtle, text subtle, text subdued, body, 次要文字",
    "--accent-ink": "accent ink, on primary, primary foreground, primary contrast text, primary content, on accent, "
    "on brand, text on brand, text on primary, text on accent",
    "--ok": "ok, success, positive, 成功",
    "--warn": "warn, warning, caution, attention, 警告",
    "--err": "err, error, danger, destructive, critical, negative, 错误",
    "--info": "info, information",
}
_DESCRIPTIONS = {
    "--bg": r"(page|default|primary|main|app|site) (background|canvas)|页面背景",
    "--text": r"(primary|main|default|body|heading)\b[\w /]{0,20} (text|copy)|headlines|正文",
    "--accent": r"(primary|main)\b[\w -]{0,12}(cta|action|button|accent)|brand (colou?r|accent)",
    "--panel": r"\bcards?\b",
    "--border": r"\b(borders?|dividers?|hairlines?)\b",
    "--muted": r"(secondary|muted)\b[\w /]{0,12} (text|copy)|\bcaptions\b|(helper|supporting) text",
    "--ok": r"\bsuccess",
    "--warn": r"\bwarning",
    "--err": r"\berrors?\b|destructive",
}
_USED_FOR_ACTIONS = re.compile(r"(?i)(?<!secondary )(?<!on )\b(buttons|links|calls? to action)\b")
_FILLER = {"color", "colors", "colour", "colours", "semantic", "default", "main", "palette", "theme", "sys", "md"}
# A name with one of these words plays a part only if the part's own name has the word too.
_OTHER_PARTS = {
    *("on", "inverse", "hover", "active", "pressed", "press", "focus", "disabled", "visited", "button", "sidebar"),
    *("text", "foreground", "ink", "bg", "background", "border", "error", "success", "warning", "shadow", "overlay"),
}

ROLES = list(_NAMES)


def candidates(role: str, colours: Tokens, notes: Mapping[str, str]) -> list[str]:
    """The names of the colours that may play a part, the likeliest first. `notes` is what the prose says of each."""
    own = {name: _words(name) for name in colours}
    usual = [_words(name) for name in _NAMES[role].split(",")]
    prefix = frozenset.intersection(*own.values()) if len(own) > 2 else frozenset()  # Such as a company's initials.
    named = [name for words in usual for name in colours if words in (own[name], own[name] - prefix)]
    pattern = _DESCRIPTIONS.get(role)
    described = {
        name: found.start()
        for name in colours
        if pattern and (found := re.search(pattern, notes.get(name, ""), re.IGNORECASE))
    }
    similar = [
        name for words in usual for name in colours if words < own[name] and _OTHER_PARTS.isdisjoint(own[name] - words)
    ]
    hinted = [name for name in colours if role == "--accent" and _USED_FOR_ACTIONS.search(notes.get(name, ""))]
    return list(dict.fromkeys([*named, *sorted(described, key=described.__getitem__), *similar, *hinted]))


def names_a_status(name: str) -> bool:
    """Whether a colour belongs to success, a warning or an error, as `error-hover` does."""
    return any(_words(name) & _words(_NAMES[role]) for role in ("--ok", "--warn", "--err"))


def _words(name: str) -> frozenset[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", name).lower()
    return frozenset(re.findall(r"[^\W_]+", spaced)) - _FILLER
