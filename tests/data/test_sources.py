"""Every kind of source gives what pandas gives, in the short form and in SQL, and ordinary frames just bind."""

import operator
import random
import uuid
from datetime import timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from dateutil import tz

from design_studio_nb import InvalidInputError, NotFoundError
from design_studio_nb.data.bound import Bound
from design_studio_nb.data.page_data import PageData, PageQuery
from design_studio_nb.data.sql import copies, tables
from tests.support.postgres import EVERY_KIND
from tests.support.sales import KINDS_OF_SOURCE, run

LEVELS = ["low", "mid", "high"]


def messy(rows=120):
    chance = np.random.default_rng(5)

    def column(values, dtype=object):
        return pd.Series([None if chance.random() < 0.1 else chance.choice(values) for _ in range(rows)], dtype=dtype)

    moments = pd.date_range("2026-10-31 20:00", periods=rows, freq="25min", tz="America/New_York", unit="us")
    return pd.DataFrame(
        {
            "row": range(rows),
            "level": column(LEVELS, pd.CategoricalDtype(sorted(LEVELS))),
            "big": column(np.array([2**53 + 1, 2**53 + 2, -7], object), "Int64"),
            "real": column([0.5, 1.25, -3.0, np.nan, np.nan, np.inf], float),
            "money": column(np.array([Decimal("0.10"), Decimal("19.99"), Decimal("-5.00")])),
            "moment": moments,
        }
    )


def expected(frame, column, test, value, key, function, measured):
    compared = frame["moment"].dt.date.astype(str) if column == "moment" else frame[column].astype(object)
    kept = frame[[pd.notna(cell) and getattr(operator, test)(cell, value) for cell in compared]]
    keys = kept["moment"].dt.date.astype(str) if key == "moment" else kept[key].astype(object)
    groups = kept[measured].groupby(keys, dropna=False)
    found = {None if pd.isna(name) else str(name): values.dropna() for name, values in groups}
    return {
        name: values.agg(function) if len(values) or function == "count" else None for name, values in found.items()
    }


def number(value):
    return None if value is None else Decimal(str(value))


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_every_kind_of_source_agrees_with_pandas(kind, source_of, design, tmp_path):
    frame, chance = messy(), random.Random(3)
    table = pa.table(frame).set_column(3, "real", pa.array(frame["real"].to_numpy()))  # With NaN, and not NULL.
    if kind in ("csv", "numpy", "database"):  # None of them keeps a zone.
        table = table.set_column(5, "moment", pa.array(frame["moment"].dt.tz_localize(None)))
    design.bind(t=source_of(kind, table, tmp_path))
    values = {"level": "low", "big": 2**53 + 1, "real": 0.5, "money": Decimal("0.10"), "moment": "2026-11-01"}
    signs = {"eq": "=", "lt": "<", "ge": ">="}
    for _ in range(12):
        column, test = chance.choice(list(values)), chance.choice(list(signs))
        key, function = chance.choice(["level", "moment"]), chance.choice(["sum", "min", "max", "count"])
        measured = chance.choice(["big", "real"] + ["money"] * (kind != "csv"))
        case = (column, test, values[column], key, function, measured)
        wanted = {name: number(value) for name, value in expected(frame, *case).items()}
        left, group = (f"{name}::date" if name == "moment" else name for name in (column, key))
        design.write(
            "queries/q.sql", f"select {group}, {function}({measured}) from t where {left} {signs[test]} $x group by 1"
        )
        found = design.data.query("q", inputs={"x": values[column]}).rows
        assert {name: number(value) for name, value in found} == wanted, case
        short = {"group": ["day(moment)" if key == "moment" else key], "measures": {"m": f"{function}({measured})"}}
        found = design.data.query("t", where={column: {test: values[column]}}, **short).rows
        wanted = {name: 0 if value is None and function == "sum" else value for name, value in wanted.items()}
        assert {name: number(value) for name, value in found} == wanted, case
    page = design.data.query("t", select=["row"], sort=["-big"], limit=7, page=2).rows
    assert [row for (row,) in page] == frame.sort_values("big", ascending=False, kind="stable")["row"][7:14].tolist()
    design.write("queries/pairs.sql", "select count(*) from t a join t b on a.row = b.row + 1")
    assert design.data.query("pairs").rows == [[119]]


def test_sums_are_right_with_nan_infinities_and_quotients():
    def total(values):
        return run(values, measures={"s": "sum(value)"}).rows[0][0]

    def arrow_backed(*values):
        return pd.Series(pd.arrays.ArrowExtensionArray(pa.array(values)))

    assert (total(arrow_backed(1, np.nan, 2)), total(arrow_backed(np.inf, -np.inf))) == (3, "NaN")
    thirds = [Decimal(10**9) / 3, Decimal(1) / 3] * 3000
    for values in (pd.Series(thirds), thirds, pa.array([round(v, 18) for v in thirds], pa.decimal128(38, 28))):
        assert abs(Decimal(total(values)) - (10**12 + 1000)) < Decimal("1e-9")


def test_ordinary_frames_bind():
    frame = pd.DataFrame({"day": pd.to_datetime(["2025-01-05", "2026-02-06"]), "k": ["a", "b"], "v": [1, 2]})
    assert run(pd.DataFrame({"id": [101, "A-7", None]}), sort=["-id"]).rows == [["A-7"], ["101"], [None]]
    assert run(pd.crosstab(frame.v, frame.k, margins=True)).rows[-1] == ["All", 1, 1, 2]
    monthly = run(frame.groupby([frame.day.dt.year, frame.day.dt.month]).v.sum())
    assert (monthly.names, monthly.rows[1]) == (["day", "day_2", "v"], [2026, 2, 2])
    assert run(pd.Series([Decimal("1.50"), None]).fillna(0)).rows == [["1.50"], ["0.00"]]
    assert run(pd.Series({2023: 10, 2024: 12})).rows == [[2023, 10], [2024, 12]]
    assert run(pd.Series([0, 0, 1]).value_counts()).rows == [[0, 2], [1, 1]]
    waits = pd.Series([timedelta(hours=26), timedelta(hours=3)])
    assert run(waits, measures={"a": "mean(value)", "b": "sum(value)"}).rows == [["14 h 30 min", "1 d 5 h"]]
    assert run(waits, where={"value": {"lt": "1 d"}}).rows == [["3 h"]]
    assert run(pd.Series([key := uuid.uuid4(), uuid.uuid4()]), where={"value": str(key)}).rows == [[str(key)]]
    for zone, offset in [(tz.gettz("Europe/Oslo"), "+01:00"), (tz.tzoffset(None, 19800), "+05:30")]:
        zoned = frame.day.dt.tz_localize(zone).rename(None)
        assert run(zoned, where={"value": "2025-01"}).rows == [[f"2025-01-05T00:00:00{offset}"]]
        assert run(zoned, group=["day(value)"], limit=1).rows == [["2025-01-05"]]
    assert run(pd.DataFrame({"a": [1], "A": [2], "": [3], 'b."c': [4]}), sort=["A"]).rows == [[1, 2, 3, 4]]
    bands = pd.Series([1, 2], index=pd.IntervalIndex.from_breaks([5, 20, 50], name="age"))
    assert run(bands, sort=["age"]).rows == [["(5, 20]", 1], ["(20, 50]", 2]]
    assert run(np.eye(2).view(np.matrix)).rows == [[1, 0], [0, 1]]
    assert run(np.eye(2), select=["1"]).rows == [[0], [1]]
    assert run(frame, search={"text": "B", "columns": ["k", "v"]}, select=["v"]).rows == [[2]]


def test_a_file_is_followed_and_a_bad_one_is_refused(design, tmp_path):
    (file := tmp_path / "it's [1].csv").write_text("n\n" + "1\n" * 30_000 + "A-7\n")
    design.bind(t=file, word=str(file))
    assert [str(shape) for shape in design.data.schema.values()] == ["table (n: text)", "value (value: text)"]
    file.write_text("n\n5\n")
    assert design.data.query("t").rows == [[5]]
    with pytest.raises(NotFoundError, match="no Parquet or CSV file"):
        design.bind(t=tmp_path / "*.parquet")
    (broken := tmp_path / "cut.parquet").write_bytes(b"PAR1")
    with pytest.raises(InvalidInputError, match="cannot be read"):
        design.bind(t=broken)


def test_a_folder_gives_no_second_copy_of_its_rows(design, tmp_path):
    folder = tmp_path / ".cache" / "_rows"
    for name in ("_year=2026/a.csv", "_year=2026/.ipynb_checkpoints/a.csv", "_temporary/0/a.csv", "_SUCCESS"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("n\n5\n")
    for path in (folder, folder / "**" / "*"):
        design.bind(t=path)
        assert design.data.query("t").rows == [[5, 2026]]
    (folder / "_delta_log").mkdir()
    with pytest.raises(InvalidInputError, match="Delta table"):
        design.bind(t=folder)


def test_a_csv_file_is_read_as_it_was_meant_or_refused(design, tmp_path):
    file = tmp_path / "rows.csv"
    for text, rows in {
        "\ufeffReport\n\na;b\nx;1.25\ny;1.234\n": [["x", 1.25], ["y", 1.234]],
        "d,b\n01/02/2024,1\n03/24/2024,2\n": [["2024-01-02", 1], ["2024-03-24", 2]],
        "d,b\n01.02.2024,#1\n": [["2024-02-01", "#1"]],
        "a,b\n": [],
        "a,b\nx,(45)\n,\ny,\u22121.5\nz,2-\nw,#DIV/0!\n,\n": [["x", -45], ["y", -1.5], ["z", -2], ["w", None]],
        "a;b;c\nx;-1.234,5;1.234\ny;2;12\n": [["x", -1234.5, 1234], ["y", 2, 12]],
        "a;b;c\nx;1 234,5;1,234\ny;NA;\n": [["x", 1234.5, 1.234], ["y", None, None]],
        'a,b,c,d\n007,"1,234",123 456,1\n12,5,234 567,n/a\n': [["007", 1234, "123 456", 1], ["12", 5, "234 567", None]],
    }.items():
        file.write_text(text, encoding="utf-8")
        design.bind(t=file)
        assert design.data.query("t").rows == rows
    for text, cause in {
        "a,b\nx,1\ny,2\nz,3,4\n": "different numbers of cells",
        "a,b\nx,1\ny,2\nTotal 3\n": "different numbers of cells",
        "region,2023,2024\nx,1,2\ny,3,4\n": "Line 1 may or may not hold the names",
        "Report,,\n,,\na,b,c\nx,1,2\n": "Line 1 may or may not hold the names",
        "d,b\n01/02/2024,1\n03/04/2024,2\n": "'03/04/2024'.*the day or the month",
        "d,b\n13/02/24,1\n25/04/24,2\n": "the year may be first or last",
        "a;b\nx;1.234\ny;12\n": "may mark thousands",
        "a,b\nx,1\ny,2\nTotal,3\n": "may be a total",
        "Place,,Sales,\ncity,land,n,m\nx,y,1,2\n": "Line 1 may or may not hold the names",
        "a;b\nx;1,234\ny;12\n": "'1,234'.*a comma may mark thousands",
    }.items():
        file.write_text(text)
        with pytest.raises(InvalidInputError, match=cause):
            design.bind(t=file)


def test_a_frame_comes_back_with_its_types(design):
    frame = messy(20).assign(level=pd.Categorical(["mid"] * 20, LEVELS, ordered=True), wait=timedelta(hours=3))
    design.bind(t=frame)
    pd.testing.assert_frame_equal(design.data.frame("t"), frame)


@pytest.mark.parametrize("kind", ["pandas", "parquet"])
def test_shared_filters_and_prepared_copies_change_no_answer(kind, adopt, tmp_path, monkeypatch):
    monkeypatch.setattr(copies, "COPY_FROM_ROWS", 1)
    monkeypatch.setattr(tables, "SHARE_FROM_ROWS", 1)
    page = """<input data-nb-input=level><b data-nb-value=total.n></b><p data-nb-rows=t data-nb-value=.row
        data-nb-query='{"where":{"level":{"input":"level"}},"sort":["big"]}'></p>"""
    sql = {"queries/total.sql": "select sum(big) as n from kept", "queries/kept.sql": "from t where level = $level"}
    design, frame = adopt({"index.html": page} | sql), messy()
    bound = Bound.of(KINDS_OF_SOURCE[kind](pa.table(frame), tmp_path), "t")
    data = PageData(design.site(), {}, {"t": bound})
    for level in ("low", "mid"):
        kept = frame[frame.level == level]
        parts = [{"select": ["row"], "sort": ["big"]}, {"select": ["row"]}, {"measures": {"n": "sum(big)"}}]
        asked = [
            PageQuery(id=str(at), name="t", query=part | {"where": {"level": level}}) for at, part in enumerate(parts)
        ]
        asked.append(PageQuery(id="3", name="total", inputs={"level": level}))
        shared = data.shared_columns(asked)
        answers = [data.answer(query, shared.get(query.id)) for query in asked]
        found = [[int(cell) for (cell,) in (a["rows"] if isinstance(a, dict) else a.rows)] for a in answers]
        ordered = kept.sort_values("big", kind="stable")["row"].tolist()
        assert found == [ordered, kept["row"].tolist(), [kept.big.sum()], [kept.big.sum()]]
        assert set(shared) == {"0", "1", "2"}
        data.prepare()
        assert set(data.tables.database.copies[bound.source.version, "level"].columns) == {"row", "level", "big"}


def test_an_ibis_backend_with_no_tested_translation_is_fetched_up_to_a_bound(design, monkeypatch):
    import ibis

    from design_studio_nb.data.databases import connections

    (stored := ibis.sqlite.connect()).con.executescript("create table t (n integer); insert into t values (1), (2)")
    design.bind(t=stored.table("t"), total=stored.table("t").n.sum())
    assert (design.data.query("t").rows, design.data.query("total").rows) == ([[1], [2]], [[3]])
    monkeypatch.setattr(connections, "MAX_FETCHED_ROWS", 1)
    with pytest.raises(InvalidInputError, match="Filter or group it in Ibis"):
        design.bind(t=stored.table("t"))
