"""Writes the reference of the Python API from the signatures and docstrings of what public_api.toml lists."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import griffe

import design_studio_nb

ROOT = Path(__file__).parents[1]
_INTRO = (
    "`Studio`, `Workspace`, `Design`, `extensions` and the errors are imported from `design_studio_nb`. You reach "
    "every other object through them, and never construct it yourself. A member that is not listed here or shown in a "
    "[guide](../README.md) is internal, and may change."
)


def public_api() -> dict[str, dict[str, str]]:
    """By the name of each class: how a user reaches one, and its public members."""
    return tomllib.loads((ROOT / "scripts/public_api.toml").read_text(encoding="utf-8"))


def _classes_in(module: griffe.Module) -> Iterator[griffe.Class]:
    for member in module.members.values():
        if isinstance(member, griffe.Module):
            yield from _classes_in(member)
        elif isinstance(member, griffe.Class):
            yield member


@cache
def _classes() -> dict[str, griffe.Class]:
    package = griffe.load("design_studio_nb", search_paths=[ROOT])
    assert isinstance(package, griffe.Module)
    return {found.name: found for found in _classes_in(package)}


def _type(annotation: str | griffe.Expr | None) -> str:
    """The type alone, without the validation rules of an `Annotated`."""
    if isinstance(annotation, griffe.ExprSubscript) and str(annotation.left) == "Annotated":
        assert isinstance(annotation.slice, griffe.ExprTuple)
        return _type(annotation.slice.elements[0])
    return str(annotation)


def _signature(name: str, function: griffe.Function) -> str:
    kinds, parts, starred = griffe.ParameterKind, [], False
    for parameter in list(function.parameters)[1:]:
        stars = {kinds.var_positional: "*", kinds.var_keyword: "**"}.get(parameter.kind or kinds.keyword_only, "")
        if parameter.kind is kinds.keyword_only and not starred:
            parts.append("*")
        starred = starred or bool(stars) or parameter.kind is kinds.keyword_only
        default = "" if stars or parameter.default is None else f" = {parameter.default}"
        parts.append(f"{stars}{parameter.name}: {_type(parameter.annotation)}{default}")
    returns = _type(function.returns)
    return f"{name}({', '.join(parts)})" + ("" if returns == "None" else f" -> {returns}")


def _text(documented: griffe.Object) -> str:
    """Its docstring as Markdown, with each `>>>` example in a code block."""
    docstring = documented.docstring.value if documented.docstring else ""
    return re.sub(r"^>>>.*(?:\n.+)*", lambda example: f"```pycon\n{example[0]}\n```", docstring, flags=re.MULTILINE)


def _member(owner: griffe.Class, name: str) -> str:
    """An item of a list. A member that overrides another without a docstring gets that one's."""
    definitions = [found.members[name] for found in [owner, *owner.mro()] if name in found.members]
    if not definitions:
        raise LookupError(f"{owner.name} has no member {name}. Correct scripts/public_api.toml.")
    member = definitions[0]
    if isinstance(member, griffe.Function):
        heading = _signature(name, member)
    else:
        assert isinstance(member, griffe.Attribute)
        heading = f"{name}: {_type(member.annotation)}" if member.annotation else name
    text = next(filter(None, (_text(found) for found in definitions if isinstance(found, griffe.Object))), "")
    if isinstance(member, griffe.Function) and not text:
        raise LookupError(f"{owner.name}.{name} is public, so it needs a docstring.")
    return f"- `{heading}`" + ("\\\n" + re.sub(r"(?m)^(?=.)", "  ", text) if text else "")


def _section(name: str, reached: str, members: str) -> str:
    owner = _classes()[name]
    constructor = owner.members.get("__init__") if name in ("Studio", "Workspace") else None
    start = f"`{_signature(name, constructor)}`" if isinstance(constructor, griffe.Function) else f"From {reached}."
    items = "\n".join(_member(owner, member) for member in members.split())
    return "\n\n".join(filter(None, [f"## {name}", start, _text(owner), items]))


def python_sections() -> list[str]:
    listed = public_api()
    contents = ", ".join(f"[{name}](#{name.lower()})" for name in [*listed, "Errors"])
    errors = [f"- `{name}`: {_text(_classes()[name])}" for name in design_studio_nb.__all__ if name.endswith("Error")]
    sections = [_section(name, entry.get("from", ""), entry["members"]) for name, entry in listed.items()]
    return ["# Python API", _INTRO, contents, *sections, "## Errors", "\n".join(errors)]
