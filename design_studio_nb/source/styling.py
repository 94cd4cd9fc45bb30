"""Which declaration wins for an element, and the splices that make a new value win."""

from collections.abc import Iterator
from dataclasses import dataclass

from turbohtml import Element

from ..errors import InvalidInputError
from .cascade import Rule, declared, matches
from .declarations import Block, Declaration, add_declaration, declarations, remove_declaration, set_declaration
from .media import Size, holds
from .specificity import Specificity, specificity
from .text import Splice
from .values import fits, is_inherited, overlap, parts

Rank = tuple[bool, bool, int, Specificity, int]


@dataclass(frozen=True)
class Declared:
    """Offsets count from the start of the rule. Without a rule, it stands in a style attribute."""

    rule: Rule | None
    declaration: Declaration


def _layer(rule: Rule) -> tuple[str, ...]:
    return tuple(condition for condition in rule.conditions if condition.lower().startswith("@layer"))


class Cascade:
    """The rules that apply to one element. `applied` is the browser's word on that, where there is one."""

    def __init__(self, element: Element, sheet: list[Rule], size: Size, applied: list[Rule] | None = None) -> None:
        self.element = element
        self.inline = element.attr("style") or ""
        self._sheet, self._size = sheet, size
        if applied is None:
            applied = [rule for rule in sheet if matches(element, rule) and holds(rule.conditions, size)]
        self._order = {rule: (specificity(rule.selector, element), index) for index, rule in enumerate(applied)}
        self._layers = [*dict.fromkeys(_layer(rule) for rule in sheet if rule.conditions and _layer(rule)), ()]
        self._parent: Cascade | None = None
        self.rules = sorted(applied, key=lambda rule: self.rank(rule, False), reverse=True)
        """Strongest first."""

    def rank(self, rule: Rule | None, important: bool) -> Rank:
        if rule is None:
            return important, True, 0, (0, 0, 0), 0
        layer = self._layers.index(_layer(rule))
        return important, False, -layer if important else layer, *self._order[rule]

    def rivals(self, name: str) -> list[Declared]:
        """The declarations that set a property or a part of it, strongest first."""
        found = [Declared(rule, item) for rule in self.rules for item in declared(rule)]
        found += [Declared(None, item) for item in declarations(self.inline)]
        return sorted(
            (item for item in found if overlap(item.declaration.name, name)),
            key=lambda item: (self.rank(item.rule, item.declaration.important), item.declaration.start),
            reverse=True,
        )

    def winner(self, name: str) -> Declared | None:
        """The declaration that gives the property its value, here or by inheritance."""
        own = next(iter(self.rivals(name)), None)
        inherits = own.declaration.value == "inherit" if own else is_inherited(name)
        if not (inherits and isinstance(parent := self.element.parent, Element)):
            return own
        self._parent = self._parent or Cascade(parent, self._sheet, self._size)
        return self._parent.winner(name)

    def token(self, name: str) -> Declared | None:
        """The definition of the one token that is the property's value."""
        if (source := self.winner(name)) is None:
            return None
        tokens = parts(source.declaration.value)
        if len(tokens) > 1 and (source.declaration.name == name or not name.endswith("color")):
            return None
        found = [
            defined
            for token in tokens
            if token.type == "function" and token.lower_name == "var"
            for variable in [item.value for item in token.arguments if item.type == "ident"][:1]
            if (defined := self.winner(variable)) and defined.rule and fits(name, defined.declaration.value)
        ]
        return found[0] if len(found) == 1 else None

    def rule_for(self, name: str) -> Rule:
        """The rule that sets the property now, unless that is a reset for every element; else the strongest."""
        if not self.rules:
            raise InvalidInputError("No rule of this design applies to the element. Change the element itself.")
        setting = next((item.rule for item in self.rivals(name) if item.rule), None)
        return setting if setting and any(self._order[setting][0]) else self.rules[0]

    def needs_important(self, rule: Rule | None, name: str) -> bool:
        """Whether a declaration in this rule wins only with !important. One that cannot win is refused."""
        rivals = self.rivals(name)
        others = [item for item in rivals if item.rule != rule]
        for important in (False, True):
            if all(self.rank(rule, important) > self.rank(o.rule, o.declaration.important) for o in others):
                return important or any(item.declaration.important for item in rivals if item.rule == rule)
        stronger = others[0].rule
        place = f"{stronger.selector} at {stronger.file}:{stronger.line}" if stronger else "The element's own style"
        raise InvalidInputError(f"{place} sets {name} with !important, so that rule cannot win. Change that instead.")


def winning_splices(text: str, block: Block, name: str, value: str | None, important: bool) -> Iterator[Splice]:
    """Set a property so that nothing later in its own block overrides it. None removes it."""
    if value is None:
        yield from remove_declaration(text, block, name)
        return
    rivals = [item for item in declarations(text, block) if overlap(item.name, name)]
    if rivals and {rivals[-1].name, max(reversed(rivals), key=lambda item: item.important).name} != {name}:
        yield add_declaration(text, block, name, value, important)
    else:
        yield set_declaration(text, block, name, value, important)
