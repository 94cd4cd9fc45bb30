"""What a style needs on a page that was not made for styles: rules for all that the page leaves to the browser."""

from ..source.cascade import declared
from ..source.tokens import Tokens
from .colours import READABLE, contrast, flattened, is_dark, mix, parse
from .sheets import Sheets

DEFAULTS = "css/style-defaults.css"
ACCENT_TEXT = "var(--accent-text, var(--accent))"
DERIVED = ["--scheme", "--accent-text"]

_GROUNDS = ("--bg", "--panel", "--panel2")


def default_rules(sheets: Sheets, pages: list[str]) -> str:
    """The body gets no ground where that would hide one on the html element."""
    outer = (rule for page in pages for rule in sheets.roots(page) if "body" not in rule.selector)
    painted = any(item.name.startswith("background") for rule in outer for item in declared(rule))
    return f"""/* What the applied style sets where the page sets nothing. Any other rule wins over a layer. */
@layer style-defaults {{
  html {{
    color-scheme: var(--scheme) !important;
    color: var(--text);
    font-family: var(--font-body);
    accent-color: var(--accent);
  }}
  {"html" if painted else "body"} {{ background-color: var(--bg); }}
  h1, h2, h3 {{ font-family: var(--font-display); }}
  a:any-link {{ color: {ACCENT_TEXT}; }}
}}
"""


def derived(tokens: Tokens) -> Tokens:
    """Whether the colours are light or dark, and the accent, darkened or lightened until it can be read as text."""
    if not all(parse(tokens.get(name, "")) for name in (*_GROUNDS, "--accent")):
        return dict(zip(DERIVED, ["normal", "var(--accent)"], strict=True))
    ground = flattened(tokens["--bg"], "#ffffff")
    accent, *grounds = (flattened(tokens[name], ground) for name in ("--accent", *_GROUNDS))
    scheme, pole = ("dark", "#ffffff") if is_dark(ground) else ("light", "#000000")

    def is_readable(percent: int) -> bool:
        return all(contrast(mix(accent, pole, percent / 100), under) >= READABLE + 0.1 for under in grounds)

    percent = next(filter(is_readable, range(0, 100, 5)), 100)
    text = f"color-mix(in srgb, var(--accent), {pole} {percent}%)" if percent else "var(--accent)"
    return dict(zip(DERIVED, [scheme, text], strict=True))
