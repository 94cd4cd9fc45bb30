import random
from dataclasses import asdict
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from design_studio_nb import InvalidInputError
from design_studio_nb.data.bound import Bound
from design_studio_nb.data.query import FUNCTIONS, OPERATORS, PERIODS, Query, plan
from tests.support.sales import VALUES, comparable, every_type, random_query, run

LIBRARIES = {
    "pyarrow": lambda table: table,
    "polars": pl.from_arrow,
    "pandas": lambda table: table.to_pandas(integer_object_nulls=True),
}


def rows(data, **query):
    return run(data, **query).rows


def test_the_libraries_agree_on_seeded_queries():
    bound, chance = {name: Bound.of(make(every_type()), "t") for name, make in LIBRARIES.items()}, random.Random(7)
    assert len({str(item.shape) for item in bound.values()}) == 1
    filled = 0
    for query in (random_query(chance) for _ in range(200)):
        first, *others = (comparable(asdict(run(item, **query))) for item in bound.values())
        assert others == [first, first], query
        filled += bool(first[2])
    assert filled > 150


NAMES = st.sampled_from([*VALUES, "", "-int", "nope", "__import__('os')"])
CALLS = st.builds("{}({})".format, st.sampled_from([*FUNCTIONS, *PERIODS, "eval"]), NAMES)
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | NAMES | CALLS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(OPERATORS) | NAMES, inner, max_size=2),
    max_leaves=4,
)
LISTS = st.lists(NAMES | CALLS, max_size=2)
PARTS = {"where": st.dictionaries(NAMES, JUNK, max_size=2), "measures": st.dictionaries(NAMES, CALLS, max_size=2)}
PARTS |= {"group": LISTS, "select": LISTS, "sort": LISTS, "limit": st.integers(-1, 6000), "page": st.integers()}
COLUMNS = Bound.of(every_type(), "t").shape.columns


@seed(7)
@settings(max_examples=400, deadline=None, database=None)
@given(st.one_of(JUNK, *(st.fixed_dictionaries({key: part | JUNK}) for key, part in PARTS.items())))
def test_the_validator_refuses_or_gives_a_plan_that_names_only_real_columns(query):
    try:
        checked = plan(Query.of(query, "t"), COLUMNS, "t")
    except InvalidInputError:
        return
    named = [*(test[0] for test in checked.conditions), *checked.groups]
    named += [column for _, column in checked.measures.values() if column is not None]
    assert set(named) <= set(COLUMNS)
    assert {*checked.sort, *checked.columns} <= {*COLUMNS, *checked.measures}
    assert all(test[1] in OPERATORS for test in checked.conditions)
    assert checked.limit is None or 0 < checked.limit <= 5000


@pytest.mark.parametrize("library", LIBRARIES)
def test_values_arrive_exactly(library):
    moment = pa.array([1_774_747_800_000_000_001, None], pa.timestamp("ns", "Europe/Oslo"))
    table = pa.table({"i": [2**63 - 1, None], "d": [Decimal("0.1000000000000000000001"), None], "at": moment})
    table = table.append_column("f", [[float("nan"), float("-inf")]]).append_column("day", [[date(1, 2, 3), None]])
    assert rows(LIBRARIES[library](table)) == [
        [str(2**63 - 1), "0.1000000000000000000001", "2026-03-29T03:30:00.000000001+02:00", None, "0001-02-03"],
        [None, None, None, "-Infinity", None],
    ]


@pytest.mark.parametrize("library", LIBRARIES)
def test_sums_never_wrap_and_pages_of_a_large_frame_are_in_order(library):
    make = LIBRARIES[library]
    assert rows(make(pa.table({"n": pa.array([2**31 - 1] * 2, pa.int32())})), measures={"n": "sum(n)"}) == [[2**32 - 2]]
    assert rows(make(pa.table({"n": [2**62, 1 - 2**62]})), measures={"n": "sum(n)"}) == [[1]]
    assert rows(make(pa.table({"n": [2**62] * 3})), measures={"n": "sum(n)"}) == [[str(3 * 2**62)]]
    numbers = np.random.default_rng(1).integers(0, 999, 50_000)
    large = make(pa.table({"n": numbers, "row": np.arange(50_000)}))
    expected = np.argsort(-numbers, kind="stable")[40:60].tolist()
    assert [row for _, row in rows(large, sort=["-n"], limit=20, page=3)] == expected
    with pytest.raises(InvalidInputError, match="Add a limit"):
        rows(large, sort=["n"])


def test_binding_shares_memory_and_leaves_the_frame_alone():
    frame = pd.DataFrame({"n": np.arange(1000.0)}, index=pd.date_range("2026-01-01", periods=1000, name="day"))
    held = Bound.of(frame, "t").source
    assert held.table[1].chunk(0).buffers()[1].address == frame["n"].to_numpy().ctypes.data
    assert (list(held.columns), list(frame)) == (["day", "n"], ["n"])
    ties, before = pd.DataFrame({"n": np.arange(200_000), "same": 0}), pa.total_allocated_bytes()
    held = Bound.of(ties, "t")
    assert pa.total_allocated_bytes() - before < ties.memory_usage().sum() / 100
    assert rows(ties, select=["n"], sort=["same"], limit=3, page=43_691) == [[131_070], [131_071], [131_072]]


@pytest.mark.parametrize("kind", [pd.DataFrame, pd.Series, np.array, pl.Series])
def test_an_edit_in_place_does_not_reach_what_was_bound(design, kind):
    design.bind(t=(values := kind([1, 2])))
    (values.iloc if hasattr(values, "iloc") else values)[0] = 100
    assert design.data.query("t").rows == [[1], [2]]


def test_what_pandas_users_expect():
    frame = pd.DataFrame({"k": ["a", "b", "a"], "v": [1, 2, 3]})
    assert rows(frame.groupby("k")["v"].sum()) == [["a", 4], ["b", 2]]
    assert rows(frame[frame.v > 2]) == [[2, "a", 3]]
    assert list(Bound.of(frame.groupby("k").agg({"v": ["min", "max"]}), "t").shape.columns) == ["k", "v_min", "v_max"]
    assert rows(pd.DataFrame([[1, 2]]), select=["1"]) == [[2]]
    assert rows(frame.set_index("k", drop=False), limit=1) == [["a", 1]]
    sizes = pd.DataFrame({"s": pd.Categorical(["L", "S", None], ["S", "M", "L"], ordered=True)})
    assert rows(sizes, group=["s"]) == [["S"], ["L"], [None]]
    assert rows(sizes, where={"s": {"contains": "l"}}) == rows(sizes, where={"s": ["L", "XL"]}) == [["L"]]
    assert rows(sizes, where={"s": "XL"}) == []
    assert rows(pd.DataFrame({"bin": pd.cut([1], [0, 2]), "l": [[1]]})) == [["(0, 2]", "[1]"]]


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_date_means_its_whole_day_on_the_columns_clock(library):
    times = pd.to_datetime(["2026-03-28 23:59", "2026-03-29 00:00", "2026-03-29 23:30", "2026-03-30 00:00"])
    table = LIBRARIES[library](pa.table({"at": times.tz_localize("Europe/Oslo"), "n": range(4)}))
    for test, expected in {"lt": [0], "le": [0, 1, 2], "eq": [1, 2], "gt": [3]}.items():
        assert [n for _, n in rows(table, where={"at": {test: "2026-03-29"}})] == expected


ORDER, LEVELS = ["low", "mid", "high"], ["high", None, "low", "mid"]


@pytest.mark.parametrize(
    "levels",
    [
        pd.Categorical(LEVELS, ORDER, ordered=True),
        pd.Categorical(LEVELS, ORDER),
        pl.Series(LEVELS, dtype=pl.Enum(ORDER)),
    ],
)
def test_categories_compare_in_their_own_order(levels):
    assert rows(levels, where={"value": {"ge": "mid"}}, sort=["value"]) == [["mid"], ["high"]]
    assert rows(levels, measures={"a": "min(value)", "b": "max(value)"}) == [["low", "high"]]
    assert rows(levels, where={"value": {"lt": "low"}}, measures={"a": "min(value)"}) == [[None]]
    assert rows(levels, group=["value"], measures={"a": "max(value)"})[2:] == [["high", "high"], [None, None]]
    with pytest.raises(InvalidInputError, match="own order"):
        rows(levels, where={"value": {"ge": "m"}})


def test_categories_of_numbers_are_numbers():
    frame = pd.DataFrame({"n": pd.Categorical([10, 2, None])})
    for table in (frame, pa.table(frame)):
        assert rows(table, where={"n": {"gt": 2}}) == rows(table, measures={"n": "max(n)"}) == [[10]]
        assert rows(table, sort=["n"]) == [[2], [10], [None]]


def test_what_pandas_methods_return_can_be_bound():
    names = pd.Series(["a", np.nan, "a"], dtype="category")
    assert rows(names.unique()) == rows(pd.Index(names[:2])) == [["a"], [None]]
    assert rows(names.to_frame("k").to_dict("records")) == [["a"], [None], ["a"]]


@pytest.mark.parametrize(
    ("data", "query", "cause"),
    [
        (object(), {}, "holds a object"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), {}, "more than one column named 'a'"),
        (pd.DataFrame({"price": [1]}), {"sort": ["prize"]}, "no column 'prize'. Did you mean 'price'"),
        (pd.DataFrame({"a": [1]}), {"where": {"a": "x"}}, "t.a is integer"),
        (pd.DataFrame({"a": ["x"]}), {"measures": {"s": "sum(a)"}}, "sum needs numbers"),
        (pd.DataFrame({"a": [1]}), {"filter": {}}, "Its keys are where"),
    ],
)
def test_bad_input_names_its_cause(data, query, cause):
    with pytest.raises(InvalidInputError, match=cause):
        rows(data, **query)


def test_keys_that_look_like_data_stay_out_of_the_schema():
    assert str(Bound.of({"Ann Lee": 3}, "t").shape) == "table (key: text, value: integer)"
    kpi = {"goal": np.int64(3), "by": {"day": 0.5}}
    assert str(Bound.of(kpi, "t").shape) == "table (key: text, value: text)"
    assert rows(kpi, select=["by.day", "goal"]) == [[0.5, 3]]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("library", LIBRARIES)
def test_narrow_floats_show_filter_and_add_up_as_they_were_written(library):
    written = [0.1, 200000.25, 0.01, 0.0, -1234.567, 3.4e38]
    frame = LIBRARIES[library](pa.table({"x": pa.array([*written, None], pa.float32())}))
    assert rows(frame, limit=6) == [[value] for value in written]
    assert rows(frame, where={"x": 0.1}) == rows(frame, where={"x": {"le": 0.1, "gt": 0.01}}) == [[0.1]]
    measures = {"sum": "sum(x)", "mean": "mean(x)", "min": "min(x)"}
    assert rows(frame, where={"x": [0.1, 0.01, None]}, measures=measures) == [[0.11, 0.055, 0.01]]
    assert rows(frame, where={"x": [200000.25, 0.01, 0]}, measures=measures)[0][0] == 200000.26
    assert rows(frame, measures=measures)[0][0] == pytest.approx(3.4e38)


def test_narrow_numpy_floats_are_bound_as_they_were_written():
    assert rows({"a": np.float32(0.1), "b": np.float16(0.3)}) == [[0.1, 0.3]]
    assert rows(np.array([0.1], "float32")) == [[0.1]]
