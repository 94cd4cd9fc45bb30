"""Reads and writes a design's tokens wherever its stylesheets keep them.

Tokens are the custom properties of unconditional `:root`, `html` and `body` rules. A theme block, such as a media
query or `[data-theme]`, is never changed. One that is in force would hide what was written, so a *cover* is put after
it: a rule with the same selector, which holds the new values from then on.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from ..errors import InvalidInputError
from ..source.cascade import Reader, Rule, declared, matches, page_rules
from ..source.declarations import add_declaration, remove_declaration, rule_block
from ..source.html import parse_html
from ..source.links import link_splice, links_to, without_hashes
from ..source.text import Splice, Text, splice
from ..source.tokens import Tokens
from ..store.paths import TOKENS

_DECLARES = re.compile(r"--[\w-]+\s*:")
_ROOTS = {":root", "html", "html:root", "body"}
_ALWAYS = ("@media all", "@media screen")
_COVER = "/* The applied style. Delete this rule to get the theme above back. */"


def _selectors(rule: Rule) -> frozenset[str]:
    return _listed(rule.selector)


@lru_cache(maxsize=50_000)
def _listed(selectors: str) -> frozenset[str]:
    """Every page asks about every rule of the sheets that they share."""
    return frozenset(part.strip().lower() for part in selectors.split(","))


def is_root(rule: Rule) -> bool:
    return not _listed(rule.selector).isdisjoint(_ROOTS)


def _always(rule: Rule) -> bool:
    return all(condition.startswith("@layer") or condition in _ALWAYS for condition in rule.conditions)


def _names(rule: Rule) -> set[str]:
    return {item.name for item in declared(rule) if item.name.startswith("--")}


class Sheets:
    """A design's files with edits laid over them. `changed` is what to save.

    `seen` holds the tokens' values in a browser. They reveal a theme that a media query or a script has turned on.
    """

    def __init__(self, read: Reader, seen: Tokens | None = None) -> None:
        self._seen = seen or {}
        self._read = read
        self.changed: dict[str, bytes] = {}
        self._found: dict[tuple[str, str], list[Rule]] = {}

    def read(self, path: str) -> bytes | None:
        return self.changed[path] if path in self.changed else self._read(path)

    def rules(self, page: str) -> list[Rule]:
        """This, like `roots` and `themes`, is kept until the next edit, and must not be changed."""
        return self._kept("rules", page, lambda: page_rules(parse_html(self.read(page) or b""), page, self.read))

    def roots(self, page: str) -> list[Rule]:
        return self._kept("roots", page, lambda: [rule for rule in self.rules(page) if is_root(rule) and _always(rule)])

    def _kept(self, kind: str, page: str, find: Callable[[], list[Rule]]) -> list[Rule]:
        if (kind, page) not in self._found:
            self._found[kind, page] = find()
        return self._found[kind, page]

    def themes(self, page: str) -> list[Rule]:
        """The theme blocks that are in force."""
        return self._kept("themes", page, lambda: self._themes(page))

    def _themes(self, page: str) -> list[Rule]:
        tops = parse_html(self.read(page) or b"").select("html, body")
        plain = {(item.name, item.value) for rule in self.roots(page) for item in declared(rule)} if self._seen else ()

        def in_force(rule: Rule) -> bool:
            if _always(rule) and "*" not in rule.selector and any(matches(top, rule) for top in tops):
                return True
            values = {(i.name, i.value) for i in declared(rule) if i.name in self._seen and "var(" not in i.value}
            return values <= self._seen.items() and bool(values.difference(plain))

        others = (rule for rule in self.rules(page) if "--" in rule.text and _DECLARES.search(rule.text))
        return [rule for rule in others if not (is_root(rule) and _always(rule)) and in_force(rule)]

    def tokens(self, page: str, without: str | None = None) -> Tokens:
        """The values that the page's content sees, or would see without one of its sheets."""
        rules = [rule for rule in (*self.roots(page), *self.themes(page)) if rule.file != without]
        found = [("body" in _selectors(rule), item) for rule in rules for item in declared(rule)]
        found.sort(key=lambda pair: (pair[0], pair[1].important))
        return {item.name: item.value for _, item in found if item.name.startswith("--") and item.value}

    def set_everywhere(self, pages: Mapping[str, str | None], tokens: Tokens) -> None:
        """`pages` maps each page to its own token file, which gives up these tokens so that the shared ones show."""
        done: set[tuple[str, str]] = set()
        for page, own in pages.items():
            self._cover_themes(page, tokens)
            self._rewrite([rule for rule in self.roots(page) if rule.file == own], dict.fromkeys(tokens))
            shared = [rule for rule in self.roots(page) if rule.file != own]
            self._rewrite([rule for rule in shared if (rule.file, rule.text) not in done], tokens)
            shared = [rule for rule in self.roots(page) if rule.file != own]
            present = {name for rule in shared for name in _names(rule)}
            if missing := {name: value for name, value in tokens.items() if name not in present}:
                homes = [rule for rule in shared if _selectors(rule) != {"body"} and _names(rule)]
                if home := max(homes, key=lambda rule: (rule.file == TOKENS, len(_names(rule))), default=None):
                    self._rewrite([home], missing, add=True)
                else:
                    self.link(page, TOKENS, last=False)
                    self._put(page, TOKENS, ":root", missing)
            done |= {(rule.file, rule.text) for rule in self.roots(page)}

    def set_on_page(self, page: str, own: str, tokens: Tokens) -> None:
        """Put tokens in a file that only this page loads, so that they win over the shared ones."""
        themed = {name for rule in (*self.themes(page), *self._covers(page)) for name in _names(rule)}
        self._rewrite([rule for rule in self.roots(page) if rule.file == page], tokens)
        self.link(page, own, last=True)
        self._put(page, own, ":root", tokens)
        roots = self.roots(page)
        after = roots[max(index for index, rule in enumerate(roots) if rule.file == own) + 1 :]
        if any(rule.file != page and _names(rule) & tokens.keys() for rule in after):
            self._unlink(page, own)
            self.link(page, own, last=True)
        others = [rule for rule in roots if rule.file not in (own, page)]
        on_body = themed | {name for rule in others if "body" in _selectors(rule) for name in _names(rule)}
        if again := {name: value for name, value in tokens.items() if name in on_body}:
            self._put(page, own, "body", again)
        forced = (themed | {item.name for rule in others for item in declared(rule) if item.important}) & tokens.keys()
        for rule in reversed([rule for rule in self.roots(page) if rule.file == own]):
            ends = [rule.start + i.value_end for i in declared(rule) if i.name in forced and not i.important]
            self.edit(own, [Splice(end, end, " !important") for end in ends])

    def edit(self, path: str, splices: Iterable[Splice]) -> None:
        file = Text.decode(self.read(path) or b"")
        edited = splice(file.value, [part._replace(text=file.with_newlines(part.text)) for part in splices])
        if edited != file.value:
            self.changed[path] = file.encode(edited)
            self._found.clear()

    def drop_stale_hashes(self, pages: Iterable[str]) -> None:
        """Call this last. A browser refuses a changed sheet that a page links with its old hash."""
        for page in pages:
            if b"integrity" in (data := self.read(page) or b""):
                self.edit(page, without_hashes(parse_html(data), page, self.changed))

    def _covers(self, page: str) -> list[Rule]:
        return [rule for rule in self.rules(page) if _is_cover(rule)]

    def _cover_themes(self, page: str, tokens: Tokens) -> None:
        """A cover follows every later change, in force or not, or it would show an old style when it is again."""
        covers, splices = self._covers(page), defaultdict(list)
        places = {cover.identity for cover in covers}
        covered = (rule for rule in (self.rules(page) if covers else ()) if rule.identity in places)
        for theme in {*self.themes(page), *covered}.difference(covers):
            later = (cover for cover in covers if cover.identity == theme.identity and cover.start > theme.start)
            open_names = tokens.keys() - {name for cover in later for name in _names(cover)}
            hiding = (item for item in declared(theme) if item.name in open_names)
            if values := {item.name: tokens[item.name] + " !important" * item.important for item in hiding}:
                splices[theme.file].append(Splice(theme.end, theme.end, _cover(theme, values)))
        for path, added in splices.items():
            self.edit(path, added)
        if covers:
            self._rewrite(self._covers(page), tokens)

    def _rewrite(self, rules: list[Rule], tokens: Mapping[str, str | None], add: bool = False) -> None:
        """Set the tokens that these rules declare, or remove those whose value is None."""
        splices = defaultdict(set)
        for rule in rules:
            text, present = rule.text, _names(rule)
            values = [(item, tokens.get(item.name)) for item in declared(rule)]
            text = splice(text, [Splice(item.value_start, item.value_end, value) for item, value in values if value])
            for name, value in tokens.items():
                if value is None and name in present:
                    text = splice(text, remove_declaration(text, rule_block(text, 0, len(text)), name))
            if add:
                text = _with_added(text, {name: v for name, v in tokens.items() if v and name not in present})
            if text != rule.text:
                splices[rule.file].add(Splice(rule.start, rule.end, text))
        for path, changes in splices.items():
            self.edit(path, changes)

    def _put(self, page: str, sheet: str, selector: str, tokens: Tokens) -> None:
        def found() -> list[Rule]:
            return [rule for rule in self.roots(page) if rule.file == sheet and selector in _selectors(rule)]

        if not found():
            text = Text.decode(self.read(sheet) or b"").value
            self.edit(sheet, [Splice(len(text), len(text), ("\n" if text else "") + selector + " {\n}\n")])
        if not found():
            raise InvalidInputError(f"{page} cannot use {sheet}. Close any open bracket or comment in them first.")
        self._rewrite(found(), tokens)
        self._rewrite(found()[-1:], tokens, add=True)

    def _unlink(self, page: str, sheet: str) -> None:
        self.edit(page, [Splice(*link, "") for link in links_to(parse_html(self.read(page) or b""), page, sheet)])

    def link(self, page: str, sheet: str, last: bool) -> None:
        if not links_to(parsed := parse_html(self.read(page) or b""), page, sheet):
            self.edit(page, [link_splice(parsed, page, sheet, last)])


def _is_cover(rule: Rule) -> bool:
    return _COVER in rule.text and rule.text.partition("{")[2].lstrip().startswith(_COVER)


def _cover(theme: Rule, tokens: Tokens) -> str:
    opening = theme.text[: rule_block(theme.text, 0, len(theme.text))[0]]
    lines = "".join(f"  {name}: {value};\n" for name, value in tokens.items())
    return "}" * (not theme.text.endswith("}")) + f"\n{opening}\n  {_COVER}\n{lines}}}"


def _with_added(rule: str, tokens: Tokens) -> str:
    """Add declarations. The second shows the layout that all later ones repeat, so the rule is parsed only twice."""
    items = list(tokens.items())
    for name, value in items[:1]:
        rule = splice(rule, [add_declaration(rule, rule_block(rule, 0, len(rule)), name, value)])
    if items[1:]:
        model = add_declaration(rule, rule_block(rule, 0, len(rule)), "--name", "value")
        lead, _, rest = model.text.partition("--name")
        colon, _, end = rest.partition("value")
        rule = splice(rule, [model._replace(text="".join(f"{lead}{n}{colon}{v}{end}" for n, v in items[1:]))])
    return rule
