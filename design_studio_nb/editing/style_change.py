"""Writes a style change to an element's attribute, to one of its rules or to a token."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal, get_args

from ..core.fonts.fonts import Fonts
from ..core.viewports import Viewport
from ..errors import ConflictError, InvalidInputError
from ..source import markup
from ..source.cascade import Rule
from ..source.declarations import rule_block
from ..source.html import describe
from ..source.styling import Cascade, winning_splices
from ..source.text import Text, splice
from ..source.values import check_value, font_families, holds_fonts
from ..store.repository import content_hash

if TYPE_CHECKING:
    from .element import Element

StyleScope = Literal["element", "rule", "token"]
Values = dict[str, tuple[str | None, bool]]
"""Each property's new value, and whether it must be important."""


class StyleChange:
    """One change of one or more properties. Nothing is written unless all of them can be."""

    def __init__(self, element: "Element", viewport: Viewport | None, important: bool) -> None:
        self._element = element
        self._cascade = element.cascade(viewport)
        self._important = important

    def apply(self, styles: Mapping[str, str | float | None], scope: StyleScope, rule: Rule | str | None) -> None:
        if scope not in get_args(StyleScope):
            raise InvalidInputError(f"The scope must be element, rule or token, not {scope!r}.")
        if not styles:
            raise InvalidInputError('No style was given. Name one, as in set_style(color="red").')
        if rule is not None and scope != "rule":
            raise InvalidInputError('A rule was named for another scope. Add scope="rule".')
        plan: dict[Rule | None, Values] = {}
        stacks = []
        for given, raw in styles.items():
            name, value = given if given.startswith("--") else given.lower(), None if raw is None else str(raw)
            check_value(name, "initial" if value is None else value)
            if value is not None and self._takes_fonts(name):
                stacks.append(value := font_families(value))
            target, name = self._target(name, value, scope, rule)
            contested = scope != "token" and value is not None and self._cascade.needs_important(target, name)
            plan.setdefault(target, {})[name] = (value, contested or self._important)
        design, file = self._element.design, self._element.file
        page, node = self._element.locate()
        names = ", ".join(name for values in plan.values() for name in values)
        if None in plan:
            style = _rewritten(self._cascade.inline, plan[None], None)
            files = {file: markup.set_attribute(page, node, "style", style if style.strip() else None)}
            read = {file: content_hash(page.file.encode(page.text))}
        else:
            files, read = self._sheets({rule: values for rule, values in plan.items() if rule})
        written = design.part(Fonts).along_with(files, stacks) if stacks else files
        design.save(written, f"Set {names}" if scope == "token" else f"Set {names} of {describe(node)}", read)

    def _takes_fonts(self, name: str) -> bool:
        token = (self._cascade.token(name) or self._cascade.winner(name)) if name.startswith("--") else None
        return holds_fonts(name, token.declaration.value) if token else name == "font-family"

    def _target(
        self, name: str, value: str | None, scope: StyleScope, rule: Rule | str | None
    ) -> tuple[Rule | None, str]:
        if scope == "element":
            return None, name
        if scope == "rule":
            return self._cascade.rule_for(name) if rule is None else _named(self._cascade, rule), name
        token = self._cascade.winner(name) if name.startswith("--") else self._cascade.token(name)
        if token is None or token.rule is None:
            raise InvalidInputError(f"No single token gives this element its {name}. Change the element or its rule.")
        if value is None or f"var({token.declaration.name})" in value.replace(" ", ""):
            raise InvalidInputError(f"{token.declaration.name} needs a value of its own.")
        return token.rule, token.declaration.name

    def _sheets(self, plan: Mapping[Rule, Values]) -> tuple[dict[str, bytes], dict[str, str]]:
        files, read = {}, {}
        for path in {rule.file for rule in plan}:
            data = self._element.design.read_bytes(path)
            text = Text.decode(data)
            rules = [rule for rule in plan if rule.file == path]
            edited, grown = text.value, dict[int, int]()
            # From the end, so that the earlier rules keep their places, even those that enclose a later one.
            for rule in sorted(rules, key=lambda rule: rule.start, reverse=True):
                if text.value[rule.start : rule.end] != rule.text:
                    raise ConflictError(f"{path} changed just now. Try again.")
                length = len(rule.text) + sum(more for start, more in grown.items() if start < rule.end)
                rest = _rewritten(edited[rule.start :], plan[rule], length)
                grown[rule.start], edited = rule.start + len(rest) - len(edited), edited[: rule.start] + rest
            files[path], read[path] = text.encode(edited), content_hash(data)
        return files, read


def _named(cascade: Cascade, wanted: Rule | str) -> Rule:
    if isinstance(wanted, Rule) and wanted in cascade.rules:
        return wanted
    for rule in cascade.rules:
        if rule.selector == wanted if isinstance(wanted, str) else rule.identity == wanted.identity:
            return rule
    known = ", ".join(rule.selector for rule in cascade.rules[:8]) or "none"
    raise InvalidInputError(f"That rule does not apply to the element at this viewport. Those that do: {known}.")


def _rewritten(text: str, values: Values, rule_end: int | None) -> str:
    """A style attribute, or text that starts with a rule, with new values."""
    for name, (value, important) in values.items():
        block = (0, len(text)) if rule_end is None else rule_block(text, 0, rule_end)
        before, text = len(text), splice(text, winning_splices(text, block, name, value, important))
        rule_end = rule_end and rule_end + len(text) - before
    return text
