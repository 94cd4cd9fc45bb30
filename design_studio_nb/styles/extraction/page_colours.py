"""Finds the ground and the text colour of a site's pages. Every other colour is placed between these two."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ...source.cascade import Rule, declared, matches
from ...source.declarations import Declaration, declarations
from ...source.html import parse_html
from ...source.tokens import Tokens, resolved
from ..colours import contrast, ink_on, is_solid, parse
from ..sheets import Sheets, is_root
from .literals import REFERENCE, literals

_ROLES = {"background": "ground", "background-color": "ground", "color": "ink"}
_LEGIBLE = 2


@dataclass
class PageColours:
    """`rules` are those that paint a whole page, and `tokens` gives the role of each token that they name."""

    ground: str = "#ffffff"
    ink: str = "#000000"
    rules: set[Rule] = field(default_factory=set)
    tokens: dict[str, str] = field(default_factory=dict)


def page_colours(sheets: Sheets, pages: Sequence[str]) -> PageColours:
    """Where the pages differ, the colours that most of them have."""
    found, grounds, inks = PageColours(), Counter[str](), Counter[str]()
    for page in pages:
        own, tokens = {"ground": "#ffffff", "ink": "#000000"}, resolved(sheets.tokens(page))
        for rule, items in _on_the_page(sheets, page):
            found.rules.update([rule] if rule else [])
            for item in items:
                if (role := _ROLES.get(item.name)) and (colour := _colour(item.value, tokens)):
                    own[role] = colour
                    found.tokens.update(dict.fromkeys(REFERENCE.findall(item.value), role))
        grounds[own["ground"]] += 1
        inks[own["ink"]] += 1
    found.ground = max(grounds, key=grounds.__getitem__, default=found.ground)
    legible = (ink for ink, _ in inks.most_common() if contrast(ink, found.ground) >= _LEGIBLE)
    found.ink = next(legible, ink_on(found.ground))
    return found


def _on_the_page(sheets: Sheets, page: str) -> Iterator[tuple[Rule | None, list[Declaration]]]:
    """The declarations of the html and body elements, with those that win last. A style attribute has no rule."""
    for top in parse_html(sheets.read(page) or b"").select("html, body"):
        names = f"{top.attr('class') or ''} {top.attr('id') or ''}".split()
        named = [rule for name in names for rule in sheets.rules(page) if name in rule.selector and not is_root(rule)]
        for rule in (*sheets.roots(page), *sorted(named, key=lambda rule: rule.start)):
            if all(condition.startswith("@layer") for condition in rule.conditions) and matches(top, rule):
                yield rule, declared(rule)
        yield None, declarations(top.attr("style") or "")


def _colour(value: str, tokens: Tokens) -> str | None:
    named = (tokens.get(name, "") for name in REFERENCE.findall(value))
    function = "hsl" if "hsl" in value.lower() else "rgb"
    colours = [
        *(literal.colour for literal in literals(value)),
        *(colour for held in named for colour in (held, f"{function}({held})") if parse(colour)),
    ]
    return next(filter(is_solid, colours), None)
