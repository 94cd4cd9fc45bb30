"""Lifts literal colours, fonts and corners into tokens, leaving every computed value as it was."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import count

from ...source.cascade import Rule, declared
from ...source.declarations import Declaration, declarations
from ...source.html import parse_html
from ...source.text import Splice, Text, splice
from ...source.tokens import Tokens, resolved
from ..atlas import atlas
from ..colours import contrast, is_solid, lch, parse
from ..defaults import ACCENT_TEXT, DERIVED
from ..sheets import Sheets, is_root
from ..style import MARKER
from .followers import GREY, STRONG, VIVID
from .inverse import Paint, staying, under_faint_text
from .literals import REFERENCE, literals
from .page_colours import PageColours
from .typography import shapes

_PAINTED = ("background", "border", "outline", "box-shadow", "text-shadow", "fill", "stroke")
_OF_INTEREST = re.compile(r"--|color|background|border|outline|shadow|fill|stroke|font-family", re.IGNORECASE)
_OUTSIDE_THE_CASCADE = ("::backdrop", "::selection", "::-moz-selection")
_FROM_CHANNELS = re.compile(
    r"(?P<function>rgb|hsl)a?\(\s*var\((?P<name>--[\w-]+)\)\s*([,/]\s*(?P<alpha>[\d.]+%?|var\([\w\s,.-]+\))\s*)?\)",
    re.IGNORECASE,
)
_STEMS = {"on": "--on-color", "shadow": "--shadow-color", "inverse": "--inverse-color", "full": "--full-color"}
_LIFTED = re.compile(r"--(on-|shadow-|inverse-|full-)?color-\d+")
_DARKEST_GLOW = 0.6


@dataclass(frozen=True)
class _Channels:
    """`function` makes a colour of them. `colour` is None if it differs between themes."""

    function: str
    colour: str | None


@dataclass(frozen=True)
class _Use:
    """`written` is what replaces it, with {} for the token. `over` is the vivid fill that its rule puts under it."""

    start: int
    end: int
    literal: str
    role: str
    written: str = "{}"
    over: str | None = None
    paint: Paint | None = None

    @property
    def key(self) -> tuple[str, str]:
        return self.role, _normal(self.literal)

    def lifted(self, name: str) -> Splice:
        return Splice(self.start, self.end, self.written.format(ACCENT_TEXT if name == "--accent" else f"var({name})"))


@lru_cache(maxsize=8192)
def _normal(literal: str) -> str:
    colour = parse(literal)
    assert colour is not None
    return colour.to_string(precision=10, fit=False)


def extract(
    sheets: Sheets, pages: list[str], colours: PageColours, others: Iterable[str] = (), keep_tokens: bool = False
) -> Tokens:
    """Replace literals by `var()` in `sheets`, and return the tokens that must now be declared.

    The names that the `others` among the pages use are avoided. With `keep_tokens`, no token of a whole page changes.
    """
    found = {(rule.file, rule.start): rule for page in pages for rule in sheets.rules(page)}
    rules = [
        rule
        for rule in found.values()
        if _OF_INTEREST.search(rule.text) and not any(pseudo in rule.selector for pseudo in _OUTSIDE_THE_CASCADE)
    ]
    is_taken, core = _taken(sheets, {*pages, *others}), {*atlas()["analytics"].tokens(), *DERIVED}
    referring, channels = _referring(rules), _channels(rules)
    splices: dict[str, list[Splice]] = defaultdict(list)
    in_rules: list[tuple[str, _Use]] = []
    own_paint: set[str] = set()
    for rule in rules:
        is_page = is_root(rule)
        is_theme = is_page or "[" in rule.selector
        items = [
            item
            for item in declared(rule)
            if not (is_theme and item.name not in channels and (item.name in core or _LIFTED.fullmatch(item.name)))
            and not (is_page and keep_tokens and item.name.startswith("--"))
        ]
        splices[rule.file] += _themed_channels(items, rule.start, channels)
        for item, use in _uses(items, rule.start, channels):
            # A token of the whole page paints whatever refers to it.
            users = referring[item.name] if is_page and item.name.startswith("--") else {use.role: [rule.selector]}
            if len(users) == 1:
                [(role, selectors)] = users.items()
                use = replace(use, paint=Paint(", ".join(selectors), role, use.literal))
                own_paint.update([item.name] * is_page)
            if rule in colours.rules and use.role == "fill" and use.key[1] == _normal(colours.ground):
                use = replace(use, role="ground")
            in_rules.append((rule.file, replace(use, role=colours.tokens.get(item.name, use.role)) if is_page else use))
    inline = [(page, *found) for page in pages for found in _style_attributes(sheets, page)]
    uses = [use for _, use in in_rules] + [use for *_, found in inline for use in found]

    shared = {name: users["ink"] for name, users in referring.items() if "ink" in users and name not in own_paint}
    paints, parsed = _paints(sheets, pages, uses, shared), [parse_html(sheets.read(page) or b"") for page in pages]
    inverse, full = staying(paints, parsed, colours.ground), under_faint_text(paints, parsed, colours.ground)

    @cache
    def key(use: _Use) -> tuple[str, str]:
        if use.paint in inverse:
            return "inverse", use.key[1]
        if use.paint in full:
            return "full", use.key[1]
        return ("on", use.key[1]) if use.over and contrast(use.over, colours.ground) >= STRONG else use.key

    names = _names([key(use) for use in uses], colours, _accent(sheets, pages, uses, colours), is_taken)
    for file, use in in_rules:
        splices[file].append(use.lifted(names[key(use)]))
    for page, span, value, in_attribute in inline:
        style = splice(value, [use.lifted(names[key(use)]) for use in in_attribute])
        splices[page].append(Splice(*span, f'style="{html.escape(style)}"'))
    values = {names[key(use)]: use.literal for use in reversed(uses)}
    tokens = {name: values[name] for name in names.values()}
    for name, rule, item in shapes(rules):
        if not is_taken(name):
            splices[rule.file].append(
                Splice(rule.start + item.value_start, rule.start + item.value_end, f"var({name})")
            )
            tokens[name] = item.value
    for file, parts in splices.items():
        sheets.edit(file, parts)
    return tokens


def _taken(sheets: Sheets, pages: set[str]) -> Callable[[str], bool]:
    """A name that the site mentions already means something, unless a style declared it and nothing uses it."""
    files = pages | {rule.file for page in pages for rule in sheets.rules(page)}
    written = " ".join(Text.decode(sheets.read(file) or b"").value for file in files)
    mentioned = set(re.findall(r"--[\w-]+", written))
    if MARKER in mentioned:
        mentioned -= atlas()["analytics"].tokens().keys() - set(REFERENCE.findall(written))
    return mentioned.__contains__


def _paints(sheets: Sheets, pages: list[str], uses: list[_Use], shared: dict[str, list[str]]) -> set[Paint]:
    """`shared` gives the selectors whose text takes its colour from a token that has other uses too."""
    tokens = resolved({name: value for page in pages for name, value in sheets.tokens(page).items()})
    paints = {use.paint for use in uses if use.paint}
    for name, selectors in shared.items():
        if parse(value := tokens.get(name, "")):
            paints.update(Paint(selector, "ink", value, shared=True) for selector in selectors)
    return paints


def _referring(rules: list[Rule]) -> defaultdict[str, dict[str, list[str]]]:
    """For each token, the selectors that use it, by the role that it has there."""
    found: defaultdict[str, dict[str, list[str]]] = defaultdict(dict)
    for rule in rules:
        for item in declared(rule) if "var(" in rule.text else ():
            for name in REFERENCE.findall(item.value):
                found[name].setdefault(_role(item.name), []).append(rule.selector)
    return found


def _channels(rules: list[Rule]) -> dict[str, _Channels]:
    """Tokens that hold three numbers for `rgb()` or `hsl()`, as Bootstrap's and shadcn's do."""
    texts = (rule.text for rule in rules if "var(" in rule.text)
    used = {found["name"]: found["function"].lower() for text in texts for found in _FROM_CHANNELS.finditer(text)}
    held = defaultdict(list)
    for rule in rules:
        for item in declared(rule):
            if item.name in used:
                held[item.name].append((is_root(rule) and not rule.conditions, f"{used[item.name]}({item.value})"))
    return {
        name: _Channels(used[name], values[0][1] if len(values) == 1 and values[0][0] else None)
        for name, values in held.items()
        if all(parse(colour) for _, colour in values)
    }


def _themed_channels(items: list[Declaration], offset: int, channels: dict[str, _Channels]) -> Iterator[Splice]:
    """Channels that differ between themes are read from a whole colour, which `_uses` declares beside each."""
    for item in items:
        for found in _FROM_CHANNELS.finditer(item.value):
            if (held := channels.get(found["name"])) and held.colour is None:
                at, whole = offset + item.value_start, f"var({found['name']}-color)"
                yield Splice(at + found.start(), at + found.end(), _with_alpha(found["alpha"]).format(whole))


def _with_alpha(alpha: str | None) -> str:
    return f"rgb(from {{}} r g b / {alpha})" if alpha else "{}"


def _style_attributes(sheets: Sheets, page: str) -> Iterator[tuple[tuple[int, int], str, list[_Use]]]:
    parsed = parse_html(sheets.read(page) or b"")
    for element in parsed.select("[style]"):
        value, location = element.attr("style") or "", element.source_location
        found = [
            replace(use, paint=Paint(f"{element.css_path()}[style]", use.role, use.literal))
            for _, use in _uses(declarations(value), 0, {})
        ]
        if found and location and "style" in location.attrs:
            yield parsed.range(location.attrs["style"]), value, found


def _uses(items: list[Declaration], offset: int, channels: dict[str, _Channels]) -> list[tuple[Declaration, _Use]]:
    times, last = Counter(item.name for item in items), {item.name: item for item in items}
    found = []
    for item in items:
        if not (item.name.endswith("color") or item.name.startswith(("--", *_PAINTED))):
            continue
        # A browser drops a declaration that it cannot read, but not once that holds var(). So fallbacks stay.
        if times[item.name] > 1 and not (item is last[item.name] and ("var(" in item.value or parse(item.value))):
            continue
        at, role = offset + item.value_start, _role(item.name)
        if (held := channels.get(item.name)) and held.colour is None:
            start, whole = offset + item.start, f"{held.function}({item.value})"
            found.append((item, _Use(start, start, whole, role, f"{item.name}-color: {{}}; ")))
        for part in _FROM_CHANNELS.finditer(item.value):
            if (held := channels.get(part["name"])) and held.colour:
                written = _with_alpha(part["alpha"])
                found.append((item, _Use(at + part.start(), at + part.end(), held.colour, role, written)))
        for start, end, colour, alpha in literals(item.value):
            found.append((item, _Use(at + start, at + end, colour, role, _with_alpha(alpha))))
    fills = {_part(item.name): use.literal for item, use in found if use.role == "fill" and _is_vivid(use.literal)}
    return [
        (item, replace(use, over=fills.get(_part(item.name))) if use.role == "ink" and _is_grey(use.literal) else use)
        for item, use in found
    ]


def _part(name: str) -> str:
    """What a property paints. It is the same for `--btn-hover-bg` and `--btn-hover-color`."""
    return re.sub(r"(background-color|background|bg|color)$", "", name)


def _role(name: str) -> str:
    if "shadow" in name:
        return "shadow"
    if "border" in name or "outline" in name:
        return "line"
    if "background" in name or name.endswith("-bg"):
        return "fill"
    return "ink" if name.endswith("color") else "other"


def _is_grey(colour: str) -> bool:
    return is_solid(colour) and lch(colour)[1] < GREY


def _is_vivid(colour: str) -> bool:
    return is_solid(colour) and lch(colour)[1] >= VIVID


def _accent(sheets: Sheets, pages: list[str], uses: list[_Use], colours: PageColours) -> str | None:
    """The commonest strong colour. A utility class is one rule, so it counts for each element that has it."""
    classed = (element for page in pages for element in parse_html(sheets.read(page) or b"").select("[class]"))
    classes = Counter(f".{name}" for element in classed for name in (element.attr("class") or "").split())
    counts = Counter[str]()
    for use in uses:
        counts[use.key[1]] += 1 + (classes[use.paint.selector] if use.paint else 0)
    coloured = (colour for colour, _ in counts.most_common() if is_solid(colour) and not _is_grey(colour))
    return next((c for c in coloured if c != _normal(colours.ink) and contrast(c, colours.ground) >= STRONG), None)


def _names(
    keys: list[tuple[str, str]], colours: PageColours, accent: str | None, is_taken: Callable[[str], bool]
) -> dict[tuple[str, str], str]:
    """Core names for the colours whose part is plain, and numbers for the rest."""
    ranked = [key for key, _ in Counter(keys).most_common()]
    solid = [key for key in ranked if is_solid(key[1])]
    grey = [key for key in solid if _is_grey(key[1])]
    ground, ink = _normal(colours.ground), _normal(colours.ink)
    wanted = {
        "--bg": [key for key in solid if key == ("ground", ground)],
        "--text": [key for key in solid if key == ("ink", ink)],
        "--accent": [key for key in solid if key[1] == accent],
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
    names = {key: name for name, keys in wanted.items() if not is_taken(name) for key in keys}
    numbers = count(1)
    numbered: dict[tuple[str, str], str] = {}
    for role, colour in ranked:
        if (role, colour) not in names:
            # A tinted or pale shadow is a glow, a ring or a line, and follows its colour.
            is_glow = role == "shadow" and (lch(colour)[1] >= VIVID or lch(colour)[0] >= _DARKEST_GLOW)
            stem = "--color" if is_glow else _STEMS.get(role, "--color")
            if (stem, colour) not in numbered:
                numbered[stem, colour] = next(name for n in numbers if not is_taken(name := f"{stem}-{n}"))
            names[role, colour] = numbered[stem, colour]
    return names
