"""Lifts literal colours into tokens, leaving every computed value as it was."""

import html
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from ..source.css import Css, Token
from ..source.declarations import Declaration, declarations
from ..source.html import parse_html
from ..source.text import Splice, Text, splice
from .colours import contrast, lch, parse, to_hex
from .palette import Tokens
from .sheets import Sheets, declared

_COLOUR_FUNCTIONS = {"rgb", "rgba", "hsl", "hsla", "hwb", "lab", "lch", "oklab", "oklch"}
_PAINTED = ("background", "border", "outline", "box-shadow", "text-shadow", "fill", "stroke")
_OUTSIDE_THE_CASCADE = ("::backdrop", "::selection", "::-moz-selection")
_PAGE = {"body", "html", ":root"}


@dataclass(frozen=True)
class _Use:
    start: int
    end: int
    literal: str
    role: str

    @property
    def key(self) -> tuple[str, str]:
        colour = parse(self.literal)
        assert colour is not None
        return self.role, colour.to_string(precision=10, fit=False)


def extract(sheets: Sheets, pages: list[str]) -> Tokens:
    """Replace literals by `var()` in `sheets`, and return the tokens that must now be declared."""
    rules = {(rule.file, rule.start): rule for page in pages for rule in sheets.rules(page)}
    in_rules: dict[str, list[_Use]] = {}
    of_page: list[_Use] = []
    for rule in rules.values():
        if not any(pseudo in rule.selector for pseudo in _OUTSIDE_THE_CASCADE):
            is_page = bool(_PAGE & {part.strip() for part in rule.selector.split(",")})
            for item, use in _uses(declared(rule), rule.start, keep_tokens=is_page):
                in_rules.setdefault(rule.file, []).append(use)
                if is_page and not rule.conditions and (not item.name.startswith("--") or "body" in item.name):
                    of_page.append(use)
    inline = [(page, *found) for page in pages for found in _style_attributes(sheets, page)]
    uses = [use for found in in_rules.values() for use in found] + [use for *_, found in inline for use in found]
    # A name that the site mentions anywhere already means something, if only through a fallback.
    written = "".join(Text.decode(sheets.read(file) or b"").value for file in {*pages, *(f for f, _ in rules)})
    names = _names(uses, of_page, written)

    def lifted(found: list[_Use]) -> list[Splice]:
        return [Splice(use.start, use.end, f"var({names[use.key]})") for use in found]

    splices = {file: lifted(found) for file, found in in_rules.items()}
    for page, span, value, found in inline:
        attribute = f'style="{html.escape(splice(value, lifted(found)))}"'
        splices.setdefault(page, []).append(Splice(*span, attribute))
    for file, parts in splices.items():
        sheets.edit(file, parts)
    values = {names[use.key]: use.literal for use in reversed(uses)}
    return {name: values[name] for name in names.values()}


def _style_attributes(sheets: Sheets, page: str) -> Iterator[tuple[tuple[int, int], str, list[_Use]]]:
    parsed = parse_html(sheets.read(page) or b"")
    for element in parsed.select("[style]"):
        value, location = element.attr("style") or "", element.source_location
        found = [use for _, use in _uses(declarations(value), 0, keep_tokens=False)]
        if found and location and "style" in location.attrs:
            yield parsed.range(location.attrs["style"]), value, found


def _uses(items: list[Declaration], offset: int, keep_tokens: bool) -> Iterator[tuple[Declaration, _Use]]:
    # A browser drops a declaration that it cannot read, but not once that holds var(). So fallback pairs stay.
    repeated = {name for name, times in Counter(item.name for item in items).items() if times > 1}
    for item in items:
        custom = item.name.startswith("--")
        painted = item.name.endswith("color") or item.name.startswith(_PAINTED)
        is_token = custom and keep_tokens and "body" not in item.name and "primary" not in item.name
        if item.name in repeated or is_token or not (custom or painted):
            continue
        css = Css(item.value)
        if any(token.type == "function" and token.name.startswith("-") for token in css.tokens):
            continue
        for start, end in _literals(css, css.tokens, len(item.value), named=not custom):
            at = offset + item.value_start
            yield item, _Use(at + start, at + end, item.value[start:end], _role(item.name))


def _literals(css: Css, tokens: Sequence[Token], end: int, named: bool) -> Iterator[tuple[int, int]]:
    for token, start, stop in css.spans(tokens, end):
        is_function = token.type == "function"
        if (
            token.type == "hash"
            or (named and token.type == "ident")
            or (is_function and token.lower_name in _COLOUR_FUNCTIONS)
        ):
            if (colour := parse(css.text[start:stop])) and colour.alpha() > 0:
                yield start, stop
        elif is_function and token.lower_name.endswith("gradient"):
            yield from _literals(css, token.arguments, css.inside(stop), named)


def _role(name: str) -> str:
    if "border" in name or "outline" in name:
        return "line"
    if "background" in name or name.endswith("-bg"):
        return "fill"
    return "ink" if name.endswith("color") else "other"


def _names(uses: list[_Use], of_page: list[_Use], written: str) -> dict[tuple[str, str], str]:
    """Core names for the colours whose part is plain, so that styles reach them. Numbers for the rest."""
    ranked = [key for key, _ in Counter(use.key for use in uses).most_common()]
    solid = [key for key in ranked if len(to_hex(key[1])) == len("#rrggbb")]
    grey = [key for key in solid if lch(key[1])[1] < 0.06]
    page = {use.role: use.key for use in of_page if use.key in solid}
    ground = page["fill"][1] if "fill" in page else "#ffffff"
    accent = next((colour for role, colour in solid if (role, colour) not in (*grey, *page.values())), None)
    wanted = {
        "--bg": [page[role] for role in page.keys() & {"fill"}],
        "--text": [page[role] for role in page.keys() & {"ink"}],
        "--accent": [key for key in solid if key[1] == accent],
    }
    for name, role, low, high in (
        ("--panel", "fill", 1, 1.4),
        ("--panel2", "fill", 1, 1.6),
        ("--border", "line", 1, 3),
        ("--muted", "ink", 2.5, 9),
    ):
        taken = {key for keys in wanted.values() for key in keys}
        wanted[name] = [k for k in grey if k[0] == role and k not in taken and low <= contrast(k[1], ground) <= high][
            :1
        ]
    names = {key: name for name, keys in wanted.items() if not _mentions(written, name) for key in keys}
    numbered = (name for number in count(1) if not _mentions(written, name := f"--color-{number}"))
    by_colour: dict[str, str] = {}
    for key in ranked:
        if key not in names:
            names[key] = by_colour.get(key[1]) or by_colour.setdefault(key[1], next(numbered))
    return names


def _mentions(text: str, name: str) -> bool:
    return any(name + after in text for after in ":), \t\r\n")
