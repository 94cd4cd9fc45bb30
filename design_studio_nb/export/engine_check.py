"""Tries an export's named queries in the browser's DuckDB, which is older than the kernel's and has no extensions."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic_core import to_json

from ..checks.browser.process import headless
from ..data.page_data import PageQuery
from ..data.query import Query
from ..data.query_files import query_path
from ..data.shape import NUMERIC
from ..data.sql.statement import Column
from ..data.sql.tables import TableQuery
from ..data.views import filled
from ..errors import StudioError
from ..resources import bundle
from .embedded_database import EmbeddedDatabase
from .export_data import ExportData

MAX_MEASURES = 50
_MORE_SECONDS = 120
_RUN = """async ([code, given]) => {
  const [module, [database, queries]] = [{}, JSON.parse(given)];
  new Function("module", code)(module);
  return queries.map(await module.exports.open(database));
}"""


def disagreements(data: ExportData, database: EmbeddedDatabase, inputs: Mapping[str, Any]) -> list[str]:
    """Each query is summarised by both engines, with these inputs and with none."""
    tables, queries, expected = data.tables, [], []
    for name, columns in database.running.items():
        texts = [tables.named(table) for table in tables.read_by(name) if table in tables.queries]
        # Which of several equal rows a limit keeps is up to the engine, and so is the time.
        varies = any(
            query.changes_by_itself or any(node.get("type") == "LIMIT_MODIFIER" for node in query.nodes)
            for query in texts
        )
        measures = list(_summary(columns))[: 1 if varies else MAX_MEASURES]
        query = {"measures": {text: text for text in measures}}
        given = filled({key: {"input": key} for key in tables.inputs_of(name)}, inputs)
        for values in (given, {}) if given else ({},):
            try:
                expected.append(tables.run(TableQuery(name, Query.of(query, name), values)))
            except StudioError:  # It fails in the live page too.
                continue
            queries.append(PageQuery(id="", name=name, query=query, inputs=values))
    replies = headless().run(_run(to_json([database.content, queries]).decode())) if queries else []
    found = {}
    for asked, result, reply in zip(queries, expected, replies, strict=True):
        if "error" in reply:
            found[asked.name] = f"cannot run in a browser: {reply['error'].splitlines()[0][:300]}"
        elif not all(map(_agrees, result.rows[0], reply["rows"][0], result.columns.values())):
            found[asked.name] = "gives other figures in a browser than it does here."
    return [f"{query_path(name)} {reason}" for name, reason in found.items()]


def _summary(columns: Mapping[str, Column]) -> Iterator[str]:
    yield "count()"
    for key, column in columns.items():
        if column.type in (*NUMERIC, "boolean", "duration"):
            yield from (f"sum({key})", f"max({key})")
        elif column.type != "other":
            yield from (f"distinct({key})", f"min({key})", f"max({key})")


def _agrees(ours: Any, theirs: Any, kind: str) -> bool:
    if kind not in NUMERIC or ours is None or theirs is None:
        return bool(ours == theirs)
    first, second = float(ours), float(theirs)
    return math.isclose(first, second, rel_tol=1e-7, abs_tol=1e-6) or (math.isnan(first) and math.isnan(second))


async def _run(given: str) -> Any:
    async with headless().tab("the exported queries", reuse=False, more_seconds=_MORE_SECONDS) as tab:
        return await tab.page.evaluate(_RUN, [bundle("duckdb.js"), given])
