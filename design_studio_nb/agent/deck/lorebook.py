"""Reads SillyTavern lorebooks, and the books inside character cards."""

from typing import Any

from pydantic.alias_generators import to_snake

from ...errors import InvalidInputError
from ...store.documents import parse_json
from ...validation import checked
from .cards import KnowledgeEntry

_LOGIC = {"0": "andAny", "1": "notAll", "2": "notAny", "3": "andAll"}
_POSITIONS = {"0": "system_start", "before_char": "system_start", "2": "user", "3": "user", "4": "user"}
_RENAMED = {
    "content": "text",
    "comment": "name",
    "key": "keys",
    "keysecondary": "secondary_keys",
    "insertion_order": "order",
    "match_whole_words": "whole_words",
    "group_override": "group_priority",
}


def read_lorebook(data: bytes, name: str) -> list[KnowledgeEntry]:
    book = parse_json(data, name)
    for wrapper in ("data", "character_book"):
        if isinstance(book, dict) and "entries" not in book:
            book = book.get(wrapper, book)
    entries = book.get("entries") if isinstance(book, dict) else None
    entries = list(entries.values()) if isinstance(entries, dict) else entries
    if not (entries and isinstance(entries, list) and all(isinstance(e, dict) and "content" in e for e in entries)):
        raise InvalidInputError(f"{name} holds no lorebook entries. Export the World Info as JSON, and import that.")
    return [_entry(entry, f"Entry {number} of {name}") for number, entry in enumerate(entries, 1)]


def _entry(raw: dict[str, Any], name: str) -> KnowledgeEntry:
    extensions = raw["extensions"] if isinstance(raw.get("extensions"), dict) else {}
    given = {to_snake(key): value for key, value in [*raw.items(), *extensions.items()] if value is not None}
    given = {_RENAMED.get(key, key): value for key, value in given.items()}
    fields = {key: value for key, value in given.items() if key in KnowledgeEntry.model_fields}
    logic = str(given.get("selective_logic", 0))
    fields["logic"] = _LOGIC.get(logic, logic)
    fields["position"] = _POSITIONS.get(str(given.get("position")), "system")
    try:
        fields["groups"] = _listed(given.get("group", ""))
        fields["keys"] = _listed(given.get("keys", []))
        fields["secondary_keys"] = _listed(given.get("secondary_keys", [])) if given.get("selective", True) else []
    except TypeError:
        raise InvalidInputError(f"{name} has keys or a group of the wrong type. Fix it.") from None
    fields["name"] = str(given.get("name", ""))[:200]
    fields["enabled"] = given.get("enabled", True) and not given.get("disable")
    if not given.get("use_probability", True):
        fields.pop("probability", None)
    return checked(KnowledgeEntry, fields, name)


def _listed(value: Any) -> list[str]:
    items = value.split(",") if isinstance(value, str) else value
    return [text for item in items if (text := str(item).strip())]
