"""A small bound page, its rows, and queries on every kind of column."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.csv
import pyarrow.dataset
import pyarrow.parquet

from design_studio_nb.data.bound import Bound
from design_studio_nb.data.query import Query
from design_studio_nb.data.sql.tables import TableQuery, Tables

CANARY = "canary"
AMOUNT = 7351946

PAGE = """<!doctype html><html lang="en"><title>Sales</title>
<meta name="viewport" content="width=device-width"><style>:root{--accent:#05a;--chart-1:#c04}
body{font:16px sans-serif}button,select{min-height:44px;min-width:44px}</style>
<main><h1>Sales</h1>
<p><b id="total" data-nb-value="sum(sales.units)" data-nb-format="number">123</b>
<span id="count" data-nb-value="count(sales)"></span></p>
<select data-nb-input="region" aria-label="Region"><option value="">All</option>
<option data-nb-rows="sales" data-nb-query='{"group":["region"]}' data-nb-value=".region"></option></select>
<section><table><tbody>
<tr data-nb-rows="sales" data-nb-set="data-region: .region"
    data-nb-query='{"where":{"region":{"input":"region"}},"sort":["-units"],"limit":2,"page":{"input":"page"}}'>
<td class="name" data-nb-value=".name">Name</td>
<td class="units" data-nb-value=".units">0</td></tr>
<tr data-nb-sample><td class="sample">Another</td><td>456</td></tr>
</tbody></table><button id="next" data-nb-input="page" data-nb-step="1">Next</button>
<p id="empty" data-nb-when="empty" hidden>Nothing</p><p id="loading" data-nb-when="loading" hidden>Loading</p>
<p id="error" data-nb-when="error" hidden>Failed</p></section>
<div id="chart" data-nb-chart="sales" data-nb-x="region" data-nb-y="units" aria-label="Units" style="height:160px"
     data-nb-query='{"group":["region"],"measures":{"units":"sum(units)"}}'></div>
<label>Rate <input id="rate" type="range" value="2" data-nb-input="rate"></label>
<button id="again" data-nb-action="again" value="7" title="Once more">Again</button>
<p id="made-up" data-nb-when="sample">Sample data</p></main>"""


def sales(prefix="Item", units=(10, 30, 20)):
    names = [f"{prefix} {letter}" for letter in "abc"]
    return {"name": names, "region": [f"{prefix} north", f"{prefix} south", f"{prefix} north"], "units": list(units)}


def _parquet_parts(table, folder):
    for part, rows in enumerate([table[:2], table[2:]]):
        pyarrow.parquet.write_table(rows, folder / f"part-{part}.parquet")
    return folder / "part-*.parquet"


def _csv(table, folder):
    pyarrow.csv.write_csv(table, folder / "rows.csv")
    return folder / "rows.csv"


def _relation(table, _):
    zones = [kind.tz for kind in table.schema.types if getattr(kind, "tz", None)]
    return duckdb.connect().execute(f"set TimeZone = '{[*zones, 'UTC'][0]}'").from_arrow(table)


def _records(table, _):
    columns = [np.array(column.to_pylist(), object) for column in table.columns]
    return np.rec.fromarrays(columns, names=table.column_names)


KINDS_OF_SOURCE = {
    "pandas": lambda table, _: table.to_pandas(integer_object_nulls=True),
    "polars": lambda table, _: pl.from_arrow(table),
    "lazy polars": lambda table, _: pl.from_arrow(table).lazy(),
    "pyarrow": lambda table, _: table,
    "dataset": lambda table, folder: pyarrow.dataset.dataset(
        sorted(_parquet_parts(table, folder).parent.glob("part-*"))
    ),
    "numpy": _records,
    "relation": _relation,
    "parquet": _parquet_parts,
    "csv": _csv,
}


def run(data, **query):
    """A short-form query of something that is bound as `t`."""
    bound = data if isinstance(data, Bound) else Bound.of(data, "t")
    return Tables({"t": bound}, {}, by_name=True).run(TableQuery("t", Query.of(query, "t"), {}))


def every_type(rows=40):
    def column(make, kind, gap=7):
        return pa.array([None if row % gap == 3 else make(row) for row in range(rows)], kind)

    start = datetime(2026, 3, 28, 20, tzinfo=UTC)
    return pa.table(
        {
            "text": column(lambda row: ["Ab", "aB c", "é", "b.*"][row % 4], pa.string(), 5),
            "int": column(lambda row: 2**53 + row % 6, pa.int64()),
            "float": column(lambda row: float("nan") if row % 9 == 0 else row % 5 / 2, pa.float64(), 99),
            "money": column(lambda row: Decimal(row % 4) / 4 - 1, pa.decimal128(20, 2), 6),
            "flag": column(lambda row: row % 3 == 0, pa.bool_(), 8),
            "day": column(lambda row: date(2025, 12, 20) + timedelta(days=row % 9 * 5), pa.date32()),
            "at": column(lambda row: start + timedelta(minutes=40 * row), pa.timestamp("us", "Europe/Oslo"), 11),
            "2026": pa.array(range(rows), pa.int8()),
        }
    )


VALUES = {
    "text": ["Ab", "é", "none"],
    "int": [str(2**53 + 1), 0],
    "float": [1, "0.5"],
    "money": ["-0.75", -1],
    "flag": [True, "false"],
    "day": ["2026-01-04"],
    "at": ["2026-03-29T03:00:00", "2026-03-29T01:20:00+00:00", "2026-03-29"],
    "2026": [5, 2.5, 1000],
}


def random_query(random):
    """A valid query of `every_type`."""
    names, query = list(VALUES), {"where": {}}
    for name in random.sample(names, random.randint(0, 2)):
        operator, value = random.choice(["eq", "ne", "lt", "le", "gt", "ge", "in"]), random.choice(VALUES[name])
        tests = [{operator: [value, None][: random.randint(1, 2)] if operator == "in" else value}] * 4
        query["where"][name] = random.choice([*tests, None, {"ne": None}, *[{"contains": "B."}] * (name == "text")])
    if random.random() < 0.6:
        keys = dict(random.sample([*zip(names, names, strict=True), ("day", "month(day)"), ("at", "day(at)")], 2))
        query["group"] = list(keys.values())[: random.randint(0, 2)]
        measures = [f"{function}({name})" for function in ("min", "max", "count", "distinct") for name in names]
        measures += [f"sum({name})" for name in ("int", "float", "money", "flag", "2026")]
        measures += ["mean(float)", "mean(money)", "mean(flag)", "count()"]
        query["measures"] = dict(zip("ab", random.sample(measures, 2), strict=True))
        names = ["a", "b"]
    query["sort"] = [random.choice(["", "-"]) + name for name in random.sample(names, random.randint(0, 2))]
    return query | random.choice([{}, {"limit": 7, "page": random.randint(1, 8)}])


def comparable(result):
    """Libraries differ in how many zeros they give a decimal, and in a float's last digits."""

    def plain(cell, kind):
        if kind == "number":
            return None if cell in (None, "NaN") else round(cell, 9)
        return Decimal(str(cell)) if cell is not None and kind in ("decimal", "integer") else cell

    kinds = [result["columns"][name] for name in result["names"]]
    return result["total"], result["page"], [list(map(plain, row, kinds)) for row in result["rows"]]
