"""Operations as callers run them. Widget calls, agent and MCP tools, verbs and TypeScript types derive from these."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import GenericAlias
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from pydantic import BaseModel, ConfigDict, TypeAdapter, create_model

from ...errors import AccessError, InvalidInputError, NotFoundError
from ...source.text import well_formed
from ...validation import checked
from ..design import BaseDesign
from ..workspace import BaseWorkspace
from .declaration import LEVELS, Access, Interface, OperationSpec

T = TypeVar("T")


@dataclass
class Scope:
    """Who calls, and on what. Each front door builds one; nothing in it comes from the caller's message."""

    interface: Interface
    access: Access
    workspace: BaseWorkspace
    opened: BaseDesign | None = None
    parts: Mapping[type, Any] = field(default_factory=dict)
    """Objects that belong to this caller alone, such as a Studio's panels or a model's file tools."""

    @property
    def design(self) -> BaseDesign:
        if self.opened is None:
            raise NotFoundError("No design is open. Create or open one first.")
        return self.opened

    def part(self, kind: type[T]) -> T:
        found: T = self.parts[kind]
        return found


@dataclass(frozen=True)
class Owner:
    """A class that declares operations, and how a call finds the instance to act on."""

    kind: type
    instance: Callable[[Scope], object]
    needs_design: bool

    def operations(self) -> list["Operation"]:
        members = (member for base in self.kind.__mro__ for member in vars(base).values())
        declared = (member.operation for member in members if hasattr(member, "operation"))
        return [Operation(**vars(declaration), owner=self) for declaration in declared]


@dataclass
class Operation(OperationSpec):
    owner: Owner

    @property
    def needs_design(self) -> bool:
        return self.owner.needs_design

    @property
    def description(self) -> str:
        """The docstring without its example."""
        return inspect.cleandoc(self.function.__doc__ or "").partition(">>>")[0].strip()

    @cached_property
    def arguments(self) -> type[BaseModel]:
        hints = _hints(self.function)
        fields: dict[str, Any] = {
            name: (hints[name], ... if parameter.default is parameter.empty else parameter.default)
            for name, parameter in list(inspect.signature(self.function).parameters.items())[1:]
            if name not in self.omit
        }
        config = ConfigDict(extra="forbid", hide_input_in_errors=True)
        return create_model(f"{self.name}_arguments", __config__=config, **fields)

    @cached_property
    def result(self) -> TypeAdapter[Any]:
        """An object with an `info()` method travels as what that returns. Bytes travel as base64."""
        hint = _hints(self.function)["return"]
        if get_origin(hint) is list and hasattr(item := get_args(hint)[0], "info"):
            hint = GenericAlias(list, _hints(item.info)["return"])
        elif hasattr(hint, "info"):
            hint = _hints(hint.info)["return"]
        return TypeAdapter(hint, config=ConfigDict(ser_json_bytes="base64") if hint is bytes else None)

    def allows(self, interface: Interface, access: Access) -> bool:
        return interface in self.via and LEVELS.index(access) >= LEVELS.index(self.access)

    def call(self, scope: Scope, arguments: object) -> Any:
        """Run it, and return the result as JSON values."""
        value = self.run(scope, arguments)
        info = list(map(_info, value)) if isinstance(value, list) else _info(value)
        return self.result.dump_python(info, mode="json")

    def run(self, scope: Scope, arguments: object) -> Any:
        """Check access and arguments, and call the method."""
        if not self.allows(scope.interface, scope.access):
            raise AccessError(f"{self.name} needs {self.access} access, and is offered through {', '.join(self.via)}.")
        try:
            whole = _well_formed(arguments)
            if scope.interface == "cli" and whole != arguments:
                raise InvalidInputError("An argument is not valid text in this terminal's encoding. Give it as UTF-8.")
            given = checked(self.arguments, whole, f"The call of {self.name}")
            return self.function(self.owner.instance(scope), **dict(given))
        except RecursionError:
            raise InvalidInputError(
                f"{self.name} met something nested too deeply. Look for brackets or tags that are never closed."
            ) from None


def require_operation(operations: Mapping[str, Operation], name: object) -> Operation:
    if not isinstance(name, str) or name not in operations:
        raise NotFoundError(f"There is no operation {str(name)[:60]!r}.")
    return operations[name]


def _hints(function: Callable[..., Any]) -> dict[str, Any]:
    return get_type_hints(function, include_extras=True)


def _well_formed(value: object) -> object:
    """A front end that shortens a text can cut an emoji in two."""
    if isinstance(value, dict):
        return {_well_formed(key): _well_formed(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_well_formed, value))
    return well_formed(value) if isinstance(value, str) else value


def _info(value: Any) -> Any:
    return value.info() if hasattr(value, "info") else value
