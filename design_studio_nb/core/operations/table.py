"""The operation table. Widget calls, agent tools, MCP tools, command verbs and TypeScript types derive from it.

A method becomes an operation by `@operation`, on any subclass of `Operations` in this package.
"""

import inspect
import pkgutil
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from types import GenericAlias
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar, get_args, get_origin, get_type_hints

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, create_model

from ...errors import AccessError, InvalidInputError, NotFoundError
from ...source.text import well_formed

if TYPE_CHECKING:
    from ...agent.file_tools import FileTools
    from ...design import Design
    from ...workspace import Workspace
    from ..session.session import Session

Access = Literal["view", "edit", "host"]
Interface = Literal["widget", "cli", "agent", "mcp"]
F = TypeVar("F", bound=Callable[..., Any])

LEVELS: tuple[Access, ...] = get_args(Access)
WIDGET: tuple[Interface, ...] = ("widget",)
AGENT: tuple[Interface, ...] = ("agent",)
PEOPLE: tuple[Interface, ...] = ("widget", "cli")
MODELS: tuple[Interface, ...] = ("agent", "mcp")
EVERYWHERE: tuple[Interface, ...] = PEOPLE + MODELS
NOT_THE_AGENT: tuple[Interface, ...] = (*PEOPLE, "mcp")


@dataclass
class Scope:
    """Who calls, and on what. Each front door builds one; nothing in it comes from the caller's message."""

    interface: Interface
    access: Access
    workspace: "Workspace"
    opened: "Design | None" = None
    session: "Session | None" = None
    file_tools: "FileTools | None" = None

    @property
    def design(self) -> "Design":
        if self.opened is None:
            raise NotFoundError("No design is open. Create or open one first.")
        return self.opened


@dataclass
class Operation:
    name: str
    function: Callable[..., Any]
    access: Access
    writes: bool
    via: Collection[Interface]
    slow: bool
    omit: Collection[str]
    owner: "type[Operations] | None" = None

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

    @cached_property
    def needs_design(self) -> bool:
        from ...workspace import Workspace

        assert self.owner is not None
        try:
            self.owner.of(Scope("cli", "host", Workspace()))
        except NotFoundError:
            return True
        return False

    def allows(self, interface: Interface, access: Access) -> bool:
        return interface in self.via and LEVELS.index(access) >= LEVELS.index(self.access)

    def call(self, scope: Scope, arguments: object) -> Any:
        """Check access and arguments, run, and return the result as JSON values."""
        if not self.allows(scope.interface, scope.access):
            raise AccessError(f"{self.name} needs {self.access} access, and is offered through {', '.join(self.via)}.")
        try:
            return self._run(scope, arguments)
        except RecursionError:
            raise InvalidInputError(
                f"{self.name} met something nested too deeply. Look for brackets or tags that are never closed."
            ) from None

    def _run(self, scope: Scope, arguments: object) -> Any:
        whole = _well_formed(arguments)
        if scope.interface == "cli" and whole != arguments:
            raise InvalidInputError("An argument is not valid text in this terminal's encoding. Give it as UTF-8.")
        try:
            checked = self.arguments.model_validate(whole)
        except ValidationError as error:
            faults = "; ".join(f"{'.'.join(map(str, item['loc']))}: {item['msg']}" for item in error.errors()[:5])
            raise InvalidInputError(f"{self.name} got bad arguments. {faults}.") from None
        assert self.owner is not None
        value = self.function(self.owner.of(scope), **dict(checked))
        return self.result.dump_python(
            list(map(_info, value)) if isinstance(value, list) else _info(value), mode="json"
        )


_table: dict[str, Operation] = {}
_owners: dict[str, Any] = {}


class Operations:
    """A class whose methods may be operations."""

    def __init_subclass__(cls) -> None:
        _owners[cls.__name__] = cls
        for member in vars(cls).values():
            if entry := getattr(member, "operation", None):
                if entry.name in _table:
                    raise TypeError(f"Two operations are named {entry.name}.")
                entry.owner = cls
                _table[entry.name] = entry

    @classmethod
    def of(cls, scope: Scope) -> Self:
        """The instance that a call in this scope acts on."""
        raise NotImplementedError


def operation(
    name: str,
    access: Access,
    *,
    writes: bool = False,
    via: Collection[Interface] = PEOPLE,
    slow: bool = False,
    omit: Collection[str] = (),
) -> Callable[[F], F]:
    """List a method in the table.

    `writes` marks one that changes the design's files, and so is refused while it is frozen. A `slow` one runs on a
    worker. `omit` names parameters that only Python callers can give.
    """

    def mark(function: F) -> F:
        function.operation = Operation(name, function, access, writes, via, slow, omit)  # type: ignore[attr-defined]
        return function

    return mark


@cache
def table() -> dict[str, Operation]:
    package = import_module("design_studio_nb")
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        if not module.name.endswith("__main__"):
            import_module(module.name)
    return dict(sorted(_table.items()))


def table_with(name: str) -> dict[str, Operation]:
    """As much of the table as it takes to find one name. Most are there without loading every module."""
    import_module("design_studio_nb.workspace")
    return dict(_table) if name in _table else table()


def find(name: object) -> Operation:
    if not isinstance(name, str) or name not in table():
        raise NotFoundError(f"There is no operation {str(name)[:60]!r}.")
    return table()[name]


def _hints(function: Callable[..., Any]) -> dict[str, Any]:
    # Owners name each other only for type checking, so their names are supplied here.
    return get_type_hints(function, localns=_owners | function.__globals__, include_extras=True)


def _well_formed(value: object) -> object:
    """A front end that shortens a text can cut an emoji in two."""
    if isinstance(value, dict):
        return {_well_formed(key): _well_formed(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_well_formed, value))
    return well_formed(value) if isinstance(value, str) else value


def _info(value: Any) -> Any:
    return value.info() if hasattr(value, "info") else value
