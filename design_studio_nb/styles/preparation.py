"""Prepares pages so that a style reaches them. Applying a style saves the result, and the tour only shows it."""

from dataclasses import dataclass

from tinycss2.serializer import serialize_identifier

from ..source.cascade import Rule
from ..source.declarations import declarations, rule_block
from ..source.html import parse_html
from ..source.references import resolve
from ..source.text import Splice
from ..source.tokens import Tokens
from .defaults import DEFAULTS, default_rules
from .extraction.extract import extract
from .extraction.followers import followers
from .extraction.literals import REFERENCE, literals
from .extraction.page_colours import page_colours
from .palette import COLOURS
from .sheets import Sheets

_OUTSIDE_STYLES = "link[rel~=stylesheet i][href]:not([href*=font i]), script[src*=tailwind i]"


@dataclass(frozen=True)
class RuleChange:
    """The declarations of a rule, before and after."""

    selector: str
    before: str
    after: str


@dataclass(frozen=True)
class TourCopy:
    """How a prepared page differs from the page. It is the same for every style.

    `css` holds further rules, and `out_of_reach` says that a style would change little.
    """

    tokens: Tokens
    rules: list[RuleChange]
    css: str
    out_of_reach: bool


def uses(sheets: Sheets, page: str) -> set[str]:
    """The tokens that a page refers to."""
    styles = (element.attr("style") or "" for element in parse_html(sheets.read(page) or b"").select("[style]"))
    return set(REFERENCE.findall("".join([*(rule.text for rule in sheets.rules(page)), *styles])))


def is_ready(sheets: Sheets, page: str) -> bool:
    """Whether a page was made for styles, or has been prepared for them."""
    return sheets.tokens(page).keys() >= set(COLOURS) and uses(sheets, page) >= {"--bg", "--text"}


def is_out_of_reach(sheets: Sheets, page: str) -> bool:
    """Whether a page takes its colours from another site, from a sheet behind `<base>`, or from `bgcolor`."""
    markup = parse_html(sheets.read(page) or b"")
    has_base = bool(markup.select("base[href]"))

    def is_reached(address: str | None) -> bool:
        path = resolve(address, page) if address else None
        return path is not None and (not has_base or sheets.read(path) is not None)

    if not markup.select("[bgcolor]") and all(is_reached(it.attr("href")) for it in markup.select(_OUTSIDE_STYLES)):
        return False
    painting = (rule for rule in sheets.roots(page) if "background" in rule.text)
    return not any("var(" in rule.text or literals(_block(rule)) for rule in painting)


class Preparation:
    """Lifts the literal colours of the pages that are not ready, in `sheets`.

    `extracted` holds the tokens that keep those pages as they were. `pages` maps each page to its own token file.
    """

    def __init__(self, sheets: Sheets, pages: dict[str, str | None]) -> None:
        self._sheets, self._pages = sheets, pages
        self._unready = [page for page in pages if not is_ready(sheets, page) and not is_out_of_reach(sheets, page)]
        self._colours = page_colours(sheets, self._unready)
        self.extracted = extract(sheets, self._unready, self._colours, others=pages) if self._unready else Tokens()

    def followers(self, page: str) -> Tokens:
        """What a style makes of a page's numbered colours."""
        now = self._sheets.tokens(page, without=self._pages[page]) | self.extracted
        if page in self._unready:
            now |= {"--bg": self._colours.ground, "--text": self._colours.ink}
        return followers(now)

    def defaults(self, page: str) -> str:
        return default_rules(self._sheets, self._unready) if page in self._unready else ""

    def link_defaults(self, pages: list[str]) -> None:
        """Call this after the tokens are written, because it must be the first stylesheet."""
        for page in filter(self._unready.__contains__, pages):
            if self._sheets.read(DEFAULTS) is None:
                self._sheets.edit(DEFAULTS, [Splice(0, 0, self.defaults(page))])
            self._sheets.link(page, DEFAULTS, last=False)


def tour_copy(sheets: Sheets, pages: dict[str, str | None], page: str) -> TourCopy:
    def attributes() -> list[str]:
        return [element.attr("style") or "" for element in parse_html(sheets.read(page) or b"").select("[style]")]

    rules, styles, out_of_reach = sheets.rules(page), attributes(), is_out_of_reach(sheets, page)
    prepared = Preparation(sheets, pages)
    changes = [
        RuleChange(old.selector, _block(old), _block(new))
        for old, new in zip(rules, sheets.rules(page), strict=True)
        if old.text != new.text
    ]
    css = [prepared.defaults(page)]
    for before, after in dict(zip(styles, attributes(), strict=True)).items():
        kept = {(item.name, item.value) for item in declarations(before)}
        if lifted := [f"{i.name}: {i.value} !important" for i in declarations(after) if (i.name, i.value) not in kept]:
            css.append(f"[style={serialize_identifier(before)}] {{ {'; '.join(lifted)} }}")
    return TourCopy(prepared.extracted | prepared.followers(page), changes, "\n".join(css), out_of_reach)


def _block(rule: Rule) -> str:
    return rule.text[slice(*rule_block(rule.text, 0, len(rule.text)))]
