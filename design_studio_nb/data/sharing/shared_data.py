"""Reads shared bindings for the design agent. Nothing here is ever handed the rows of another binding."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from ...core.design import BaseDesign
from ...errors import AccessError, InvalidInputError, StudioError
from ..bound import Bound
from ..data import Data
from ..query import Query
from ..query_files import query_path, read_queries
from ..usage import usage_of
from ..views import filled
from ..wire import Result
from .permits import Permit
from .profile import profile_lines
from .text import rows_text

FIRST_ROWS = 20
RESULT_ROWS = 50
RESULT_CHARACTERS = 4000
SUMMARY_CHARACTERS = 8000
PROFILE_SECONDS = 10
_OWN_QUERY = "(query)"
"""No binding or file can have this name."""


@dataclass(frozen=True)
class BindingSummary:
    """What the agent is told of a shared binding without asking."""

    name: str
    kind: Literal["rows", "profile"]
    text: str


class SharedData:
    """What those of `permits` that are still in force allow."""

    def __init__(self, design: BaseDesign, permits: frozenset[Permit]) -> None:
        self._design, self._data = design, design.part(Data)
        permitted = self._data.permitted(permits)
        self._shared = {permit.name: bound for permit, bound in permitted.items()}
        self.queryable = {permit.name: bound for permit, bound in permitted.items() if permit.queries}

    def summaries(self) -> Iterator[BindingSummary]:
        for name, bound in sorted(self._shared.items()):
            if bound.source:
                profiled = name in self.queryable and bound.source_for(by_name=True).rows != 1
                yield BindingSummary(name, "profile" if profiled else "rows", _summary(name, bound, profiled))

    def query(self, sql: str) -> str:
        """The bounded result of one SELECT. Its inputs have the values that the pages start with."""
        from ..sql.failures import QueryError
        from ..sql.tables import TableQuery, Tables

        queries = read_queries(site := self._design.site()) | {_OWN_QUERY: sql}
        try:
            # This looks at names alone, so a refusal and the time that it takes say nothing of any row.
            read = Tables(self._data.bound, queries).read_by(_OWN_QUERY)
            if closed := [name for name in read if name not in queries and name not in self.queryable]:
                raise AccessError(f"This reads {', '.join(closed)}, which you may not query. Nothing was run.")
            tables = Tables(self.queryable, queries, by_name=True)
            inputs = filled({name: {"input": name} for name in tables.inputs_of(_OWN_QUERY)}, usage_of(site).defaults)
            return rows_text(tables.run(TableQuery(_OWN_QUERY, Query(limit=RESULT_ROWS), inputs)), RESULT_CHARACTERS)
        except QueryError as error:  # Its detail is left out, because that can hold a file's path.
            raise InvalidInputError(error.reason if error.path == query_path(_OWN_QUERY) else str(error)) from None


def _summary(name: str, bound: Bound, profiled: bool) -> str:
    """A source that is slow or broken does not fail the turn."""
    from ..sql.tables import TableQuery, Tables

    deadline, lines = time.monotonic() + PROFILE_SECONDS, list[str]()

    def ask(query: dict[str, Any]) -> Result:
        tables = Tables({name: bound}, {}, max(0.01, deadline - time.monotonic()), by_name=True)
        asked = TableQuery(name, Query.of(query, name), {})
        return tables.run(asked) if profiled else tables.all_rows(asked)

    try:
        if not profiled:
            return rows_text(ask({"limit": FIRST_ROWS}), SUMMARY_CHARACTERS)
        for line in profile_lines(bound.source_for(by_name=True).types, ask):
            if sum(map(len, lines)) + len(line) > SUMMARY_CHARACTERS:
                return "\n".join([*lines, "The other columns are left out."])
            lines.append(line)
    except StudioError as error:
        reason = "It took too long." if time.monotonic() >= deadline else str(error)
        lines.append(f"{'The rest' if lines else 'It'} could not be read. {reason}")
    return "\n".join(lines)
