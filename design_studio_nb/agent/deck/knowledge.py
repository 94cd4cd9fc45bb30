"""Which knowledge entries a message brings in, by the rules of SillyTavern's World Info."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from .cards import Cards, KnowledgeEntry
from .patterns import Matcher


@dataclass
class Activation:
    """`fired` gives the message at which each timed entry last came in, by a hash of the entry."""

    chosen: list[tuple[KnowledgeEntry, str]] = field(default_factory=list)
    over_budget: list[str] = field(default_factory=list)
    fired: dict[str, int] = field(default_factory=dict)


def activate(cards: Cards, messages: Sequence[str], number: int, fired: dict[str, int], seed: str) -> Activation:
    """`messages` are newest first, and the first is message `number` of the chat. A seed always rolls the same."""
    return _Scan(cards, messages, number, fired, seed).run()


class _Scan:
    def __init__(self, cards: Cards, messages: Sequence[str], number: int, fired: dict[str, int], seed: str) -> None:
        self._cards, self._messages, self._number, self._seed = cards, messages, number, seed
        self._matcher = Matcher()
        self._waiting = {_identity(entry): entry for entry in cards.knowledge if entry.enabled and entry.text.strip()}
        self._result = Activation(fired={key: at for key, at in fired.items() if key in self._waiting})
        self._sticky = {key for key, at in self._result.fired.items() if number - at <= self._waiting[key].sticky}
        self._recursed: list[str] = []
        self._taken_groups: set[str] = set()
        self._room = cards.scan.budget

    def run(self) -> Activation:
        scan = self._cards.scan
        self._waiting = {key: entry for key, entry in self._waiting.items() if self._is_due(key, entry)}
        levels = sorted({entry.delay_until_recursion for entry in self._waiting.values()} - {0})
        level = 0
        for step in range(scan.max_steps if scan.recursive else 1):
            before = len(self._recursed)
            self._admit([key for key, entry in self._waiting.items() if self._triggers(key, entry, step, level)])
            settled = len(self._recursed) == before
            if self._result.over_budget or (settled and not levels):
                break
            if levels and (settled or not step):  # A deeper level opens once the one before finds no more.
                level = levels.pop(0)
        return self._result

    def _is_due(self, key: str, entry: KnowledgeEntry) -> bool:
        at = self._result.fired.get(key)
        cooling = at is not None and entry.sticky < self._number - at <= entry.sticky + entry.cooldown
        return self._number >= entry.delay and not cooling

    def _triggers(self, key: str, entry: KnowledgeEntry, step: int, level: int) -> bool:
        if key in self._sticky:
            return True
        if entry.delay_until_recursion > level or (step and entry.exclude_recursion):
            return False
        if entry.constant:
            return True
        scan = self._cards.scan
        depth = scan.depth if entry.scan_depth is None else entry.scan_depth
        case = scan.case_sensitive if entry.case_sensitive is None else entry.case_sensitive
        whole = scan.whole_words if entry.whole_words is None else entry.whole_words
        text = "\n".join([*self._messages[:depth], *self._recursed])
        if not any(self._matcher.finds(word, text, case, whole) for word in entry.keys):
            return False
        found = [self._matcher.finds(word, text, case, whole) for word in entry.secondary_keys]
        verdicts = {"andAny": any(found), "andAll": all(found), "notAny": not any(found), "notAll": not all(found)}
        return not found or verdicts[entry.logic]

    def _admit(self, keys: list[str]) -> None:
        """Sticky entries, then constant ones, then the highest order have first call on the budget."""
        entries = {key: self._waiting.pop(key) for key in keys}
        ranked = sorted(keys, key=lambda key: (key not in self._sticky, not entries[key].constant, -entries[key].order))
        for key, entry in self._one_per_group({key: entries[key] for key in ranked}).items():
            if key not in self._sticky and self._dice(key).random() * 100 >= entry.probability:
                continue
            text = self._cards.rewrite(entry.text, "knowledge", self._matcher)
            if self._result.over_budget or len(text) > self._room:
                self._result.over_budget.append(entry.label)
                continue
            self._room -= len(text)
            self._result.chosen.append((entry, text))
            self._taken_groups.update(entry.groups)
            if not entry.prevent_recursion:
                self._recursed.append(text)
            if (entry.sticky or entry.cooldown) and key not in self._sticky:
                self._result.fired[key] = self._number

    def _one_per_group(self, entries: dict[str, KnowledgeEntry]) -> dict[str, KnowledgeEntry]:
        left = {key: entry for key, entry in entries.items() if self._taken_groups.isdisjoint(entry.groups)}
        for group in sorted({group for entry in left.values() for group in entry.groups}):
            if not (rivals := [key for key, entry in left.items() if group in entry.groups]):
                continue
            favoured = [key for key in rivals if key in self._sticky] or [k for k in rivals if left[k].group_priority]
            if favoured:
                winner = max(favoured, key=lambda key: entries[key].order)
            else:
                [winner] = self._dice(group).choices(rivals, [left[key].group_weight for key in rivals])
            left = {key: entry for key, entry in left.items() if key == winner or key not in rivals}
        return left

    def _dice(self, subject: str) -> Random:
        return Random(f"{self._seed} {self._number} {subject}")


def _identity(entry: KnowledgeEntry) -> str:
    return hashlib.sha256(entry.model_dump_json().encode()).hexdigest()[:16]
