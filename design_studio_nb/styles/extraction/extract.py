"""Lifts literal colours, fonts and corners into tokens, leaving every computed value as it was."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from ...source.cascade import Rule, declared
from ...source.css import Css, Token
from ...source.declarations import Declaration, declarations
from ...source.html import parse_html
from ...source.text import Splice, Text, splice
from ...source.tokens import Tokens, resolved
from ..colours import contrast, lch, parse, to_hex
from ..palette import FONTS
from ..sheets import Sheets, is_root
from .followers import GREY, VIVID, shares_hue
from .inverse import Paint, staying
from .typography import shapes

_COLOUR_FUNCTIONS = {"rgb", "rgba", "hsl", "hsla", "hwb", "lab", "lch", "oklab", "oklch"}
_PAINTED = ("background", "border", "outline", "box-shadow", "text-shadow", "fill", "stroke")
_OUTSIDE_THE_CASCADE = ("::backdrop", "::selection", "::-moz-selection")
_FROM_CHANNELS = re.compile(r"rgba\(\s*var\((--[\w-]+)\)\s*,\s*([\d.]+|var\([\w\s,.-]+\))\s*\)")
_STEMS = {"on": "--on-color", "shadow": "--shadow-color", "inverse": "--inverse-color"}
_REFERENCE = re.compile(r"var\(\s*(--[\w-]+)")


@dataclass(frozen=True)
class _Use:
    """`alpha` is that of `rgba(var(--channels), alpha)`, and `over` the vivid fill that its rule also sets."""

    start: int
    end: int
    literal: str
    role: str
    alpha: str | None = None
    over: str | None = None
    paint: Paint | None = None

    @property
    def key(self) -> tuple[str, str]:
        colour = parse(self.literal)
        assert colour is not None
        return self.role, colour.to_string(precision=10, fit=False)

    def lifted(self, name: str) -> Splice:
        value = f"rgb(from var({name}) r g b / {self.alpha})" if self.alpha else f"var({name})"
        return Splice(self.start, self.end, value)


def extract(sheets: Sheets, pages: list[str]) -> Tokens:
    """Replace literals by `var()` in `sheets`, and return the tokens that must now be declared."""
    found = {(rule.file, rule.start): rule for page in pages for rule in sheets.rules(page)}
    rules = [rule for rule in found.values() if not any(pseudo in rule.selector for pseudo in _OUTSIDE_THE_CASCADE)]
    # A name that the site mentions anywhere already means something, if only through a fallback.
    written = "".join(Text.decode(sheets.read(file) or b"").value for file in {*pages, *(f for f, _ in found)})
    has_tokens, channels = any(_mentions(written, name) for name in ("--bg", "--text", "--accent")), _channels(rules)
    in_rules: list[tuple[str, _Use]] = []
    referring = _referring(rules)
    of_page: list[_Use] = []
    own_paint: set[str] = set()
    for rule in rules:
        is_page = is_root(rule)
        for item, use in _uses(declared(rule), rule.start, channels, keep_tokens=is_page and has_tokens):
            if is_page and not rule.conditions and (not item.name.startswith("--") or "body" in item.name):
                of_page.append(use := replace(use, role="ground") if use.role == "fill" else use)
            # A token of the whole page paints whatever refers to it.
            users = referring[item.name] if is_page and item.name.startswith("--") else {use.role: [rule.selector]}
            if len(users) == 1:
                [(role, selectors)] = users.items()
                use = replace(use, paint=Paint(", ".join(selectors), role, use.literal))
                own_paint.update([item.name] * is_page)
            in_rules.append((rule.file, use))
    inline = [(page, *found) for page in pages for found in _style_attributes(sheets, page)]
    uses = [use for _, use in in_rules] + [use for *_, found in inline for use in found]

    shared = {name: users["ink"] for name, users in referring.items() if "ink" in users and name not in own_paint}
    inverse = _inverse(sheets, pages, uses, shared)

    def key(use: _Use) -> tuple[str, str]:
        return _placed(use, inverse).key

    names = _names([_placed(use, inverse) for use in uses], of_page, written)
    splices: dict[str, list[Splice]] = defaultdict(list)
    for file, use in in_rules:
        splices[file].append(use.lifted(names[key(use)]))
    for page, span, value, in_attribute in inline:
        style = splice(value, [use.lifted(names[key(use)]) for use in in_attribute])
        splices[page].append(Splice(*span, f'style="{html.escape(style)}"'))
    values = {names[key(use)]: use.literal for use in reversed(uses)}
    tokens = {name: values[name] for name in names.values()}
    taken = {name for name in (*FONTS, "--radius") if _mentions(written, name)}
    for name, rule, item in shapes(rules):
        if name not in taken:
            splices[rule.file].append(
                Splice(rule.start + item.value_start, rule.start + item.value_end, f"var({name})")
            )
            tokens[name] = item.value
    for file, parts in splices.items():
        sheets.edit(file, parts)
    return tokens


def _inverse(sheets: Sheets, pages: list[str], uses: list[_Use], shared: dict[str, list[str]]) -> set[Paint]:
    """`shared` gives the selectors whose text takes its colour from a token that has other uses too."""
    tokens = resolved({name: value for page in pages for name, value in sheets.tokens(page).items()})
    paints = {use.paint for use in uses if use.paint}
    for name, selectors in shared.items():
        if parse(value := tokens.get(name, "")):
            paints.update(Paint(selector, "ink", value, shared=True) for selector in selectors)
    grounds = [tokens.get("--bg", ""), *(use.literal for use in uses if use.role == "ground")]
    ground = next((colour for colour in reversed(grounds) if parse(colour)), "#ffffff")
    return staying(paints, [parse_html(sheets.read(page) or b"") for page in pages], ground)


def _placed(use: _Use, inverse: set[Paint]) -> _Use:
    return replace(use, role="inverse") if use.paint in inverse else use


def _referring(rules: list[Rule]) -> defaultdict[str, dict[str, list[str]]]:
    """For each token, the selectors that use it, by the role that it has there."""
    found: defaultdict[str, dict[str, list[str]]] = defaultdict(dict)
    for rule in rules:
        for item in declared(rule) if "var(" in rule.text else ():
            for name in _REFERENCE.findall(item.value):
                found[name].setdefault(_role(item.name), []).append(rule.selector)
    return found


def _channels(rules: list[Rule]) -> dict[str, str]:
    """Tokens that always hold the same three numbers, as Bootstrap's `--bs-primary-rgb` does, with their colours."""
    items = [(rule, item) for rule in rules if "--" in rule.text for item in declared(rule)]
    times = Counter(item.name for _, item in items)
    return {
        item.name: colour
        for rule, item in items
        if times[item.name] == 1 and is_root(rule) and not rule.conditions and parse(colour := f"rgb({item.value})")
    }


def _style_attributes(sheets: Sheets, page: str) -> Iterator[tuple[tuple[int, int], str, list[_Use]]]:
    parsed = parse_html(sheets.read(page) or b"")
    for element in parsed.select("[style]"):
        value, location = element.attr("style") or "", element.source_location
        found = [
            replace(use, paint=Paint(f"{element.css_path()}[style]", use.role, use.literal))
            for _, use in _uses(declarations(value), 0, {}, keep_tokens=False)
        ]
        if found and location and "style" in location.attrs:
            yield parsed.range(location.attrs["style"]), value, found


def _uses(
    items: list[Declaration], offset: int, channels: dict[str, str], keep_tokens: bool
) -> list[tuple[Declaration, _Use]]:
    # A browser drops a declaration that it cannot read, but not once that holds var(). So fallback pairs stay.
    repeated = {name for name, times in Counter(item.name for item in items).items() if times > 1}
    found = []
    for item in items:
        custom = item.name.startswith("--")
        painted = item.name.endswith("color") or item.name.startswith(_PAINTED)
        if item.name in repeated or (custom and keep_tokens) or not (custom or painted):
            continue
        css, at, role = Css(item.value), offset + item.value_start, _role(item.name)
        if any(token.type == "function" and token.name.startswith("-") for token in css.tokens):
            continue
        if not custom and (whole := _FROM_CHANNELS.fullmatch(item.value)) and whole[1] in channels:
            found.append((item, _Use(at, at + len(item.value), channels[whole[1]], role, whole[2])))
        for start, end in _literals(css, css.tokens, len(item.value), named=not custom):
            found.append((item, _Use(at + start, at + end, item.value[start:end], role)))
    over = next((use.literal for _, use in found if use.role == "fill" and _is_vivid(use.literal)), None)
    return [
        (item, replace(use, role="on", over=over) if over and use.role == "ink" and _is_grey(use.literal) else use)
        for item, use in found
    ]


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
    if "shadow" in name:
        return "shadow"
    if "border" in name or "outline" in name:
        return "line"
    if "background" in name or name.endswith("-bg"):
        return "fill"
    return "ink" if name.endswith("color") else "other"


def _is_solid(colour: str) -> bool:
    return len(to_hex(colour)) == len("#rrggbb")


def _is_grey(colour: str) -> bool:
    return _is_solid(colour) and lch(colour)[1] < GREY


def _is_vivid(colour: str) -> bool:
    return _is_solid(colour) and lch(colour)[1] >= VIVID


def _names(uses: list[_Use], of_page: list[_Use], written: str) -> dict[tuple[str, str], str]:
    """Core names for the colours whose part is plain, and numbers for the rest."""
    ranked = [key for key, _ in Counter(use.key for use in uses).most_common()]
    solid = [key for key in ranked if _is_solid(key[1])]
    grey = [key for key in solid if _is_grey(key[1])]
    page = {use.role: use.key for use in of_page if use.key in solid}
    ground = page["ground"][1] if "ground" in page else "#ffffff"
    own = {ground, *(colour for role, colour in page.values() if role == "ink")}
    accent = next((colour for role, colour in solid if (role, colour) not in grey and colour not in own), None)
    on_accent = Counter(use.key for use in uses if accent and use.over and shares_hue(use.over, accent))
    wanted = {
        "--bg": [page[role] for role in page.keys() & {"ground"}],
        "--text": [page[role] for role in page.keys() & {"ink"}],
        "--accent": [key for key in solid if key[1] == accent],
        "--accent-ink": [key for key, _ in on_accent.most_common(1)],
    }
    for name, role, low, high in (
        ("--panel", "fill", 1, 1.4),
        ("--panel2", "fill", 1, 1.6),
        ("--border", "line", 1, 3),
        ("--muted", "ink", 2.5, 9),
    ):
        taken = {key for keys in wanted.values() for key in keys}
        fitting = [k for k in grey if k[0] == role and k not in taken and low <= contrast(k[1], ground) <= high]
        wanted[name] = sorted(fitting[:3], key=lambda k: role == "fill" and contrast(k[1], ground))[:1]
    names = {key: name for name, keys in wanted.items() if not _mentions(written, name) for key in keys}
    numbers = count(1)
    numbered: dict[tuple[str, str], str] = {}
    for role, colour in ranked:
        if (role, colour) not in names:
            # A tinted shadow is a glow or a focus ring, and follows its colour.
            stem = "--color" if role == "shadow" and lch(colour)[1] >= VIVID else _STEMS.get(role, "--color")
            if (stem, colour) not in numbered:
                numbered[stem, colour] = next(name for n in numbers if not _mentions(written, name := f"{stem}-{n}"))
            names[role, colour] = numbered[stem, colour]
    return names


def _mentions(text: str, name: str) -> bool:
    return any(name + after in text for after in ":), \t\r\n")
