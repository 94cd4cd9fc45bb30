"""The columns that a design reads, which are all that may leave with it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from ..data.bound import Bound
from ..data.query import Query
from ..data.sql.relations import Needs
from ..data.sql.statement import Column
from ..data.sql.tables import Tables
from ..data.usage import DesignUsage, has_word
from ..data.views import has_input, input_of
from ..errors import StudioError


def shown_columns(usage: DesignUsage, name: str, columns: Mapping[str, Column]) -> dict[str, Column]:
    """Those of a table's columns that its elements and scripts name."""
    usage = replace(usage, queries={})
    parts = [view.query.get(key) for view in usage.views_of(name) for key in ("group", "select", "sort", "measures")]
    items = [item for part in parts for item in (part.values() if isinstance(part, dict) else ())]
    items += [item for part in parts for item in (part if isinstance(part, list) else [part])]
    chosen = [choice for item in items for choice in usage.choices.get(input_of(item) or "", ())]
    by_input = Query.model_construct(select=chosen).names()
    return {key: column for key, column in columns.items() if key in by_input or usage.names_column(name, key)}


def columns_read(usage: DesignUsage, bound: Mapping[str, Bound]) -> dict[str, set[str]]:
    """For each binding, the columns on which something that the design shows depends, also through named queries."""
    tables = Tables(
        {name: item.revealing(partial(usage.names_column, name)) for name, item in bound.items()}, usage.queries
    )
    read = {
        name: {key for source in item.sources for key in shown_columns(usage, name, source.columns)}
        for name, item in bound.items()
    }
    for query in (name for name in usage.queries if any(usage.views_of(name))):
        try:
            found = list(_read_by(query, usage, tables))
        except StudioError:  # It may read a table that only the shipped code binds, and then any column may matter.
            named = _named_by(query, usage.queries, bound)
            found = [(name, frozenset(bound[name].whole_shape.all_columns)) for name in named]
        for name, keys in found:
            read[name] |= keys
    return read


def _read_by(query: str, usage: DesignUsage, tables: Tables) -> Iterator[tuple[str, frozenset[str]]]:
    bindings = [name for name in tables.read_by(query) if name in tables.bound]
    relation = tables.relation(query, {}, run=False)
    # Rows that have no order of their own are ordered by all their columns, which decides who is in a top ten.
    picks_rows = relation.shuffled and any(_is_first_rows(view.query) for view in usage.views_of(query))
    needed = relation.columns if picks_rows else shown_columns(usage, query, relation.columns)
    for read in relation.statement(Needs(frozenset(column.name.lower() for column in needed.values()))).reads:
        for name in bindings:  # A source that is narrowed to the known names has a longer version.
            if any(read.source.version.startswith(source.version) for source in tables.bound[name].sources):
                yield name, read.columns


def _is_first_rows(query: Mapping[str, object]) -> bool:
    return bool(query.get("limit")) and not (
        query.get("group") or query.get("measures") or has_input(query.get("page"))
    )


def _named_by(query: str, queries: Mapping[str, str], bound: Mapping[str, Bound]) -> set[str]:
    """The bindings whose names stand in a query's text, or in that of a query that it names."""
    found, waiting = {query}, [query]
    while waiting:
        text = queries.get(waiting.pop(), "").lower()
        named = {name for name in (*queries, *bound) if has_word(text, name.lower())} - found
        found, waiting = found | named, [*waiting, *named]
    return found & bound.keys()
