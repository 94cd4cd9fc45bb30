"""Files of queries/: what they can read, how they take inputs, and how they fail."""

import threading
from concurrent.futures import Future
from contextvars import copy_context
from datetime import date

import duckdb
import pandas as pd
import pytest

from design_studio_nb import InvalidInputError, NotFoundError, settings
from design_studio_nb.cancellation import cancel_token

RUNAWAY = "select count(*) as n from range(1000000000000) where random() < 2"


@pytest.fixture
def shop(design):
    sales = {
        "store_id": [1, 1, 2, 3],
        "day": [date(2025, 5, 1), date(2026, 1, 2), date(2026, 3, 4), date(2026, 3, 5)],
        "revenue": [10, 20, 40, 80],
        "profit": [1, 10, 10, 8],
        "size": pd.Categorical(["small", "large", "medium", None], ["small", "medium", "large"], ordered=True),
    }
    stores = {"store_id": [1, 2, 3], "region": ["north", "it's south", None]}
    design.bind(sales=pd.DataFrame(sales), stores=pd.DataFrame(stores))
    return design


def rows(design, sql, **inputs):
    design.write("queries/q.sql", sql)
    return design.data.query("q", inputs=inputs).rows


def test_queries_join_tables_read_each_other_and_follow_edits(shop):
    sql = """select region, sum(profit) / sum(revenue) as margin -- of all stores
        from sales join stores using (store_id) where $year is null or year(day) in $year group by all;"""
    shop.write("queries/by_region.sql", sql)
    best = shop.data.query("by_region", sort=["-margin"], limit=2, inputs={"year": [2026]})
    assert (best.rows, best.total, best.pages) == ([["north", 0.5], ["it's south", 0.25]], 3, 2)
    frame = shop.data.frame("by_region", inputs={"year": "2025"})
    assert frame.to_dict("list") == {"region": ["north"], "margin": [0.1]}
    assert rows(shop, "select max(margin) from By_Region", year=2026) == [[0.5]]
    shop.edit("queries/by_region.sql", "sum(profit) /", "2 * sum(profit) /")
    assert shop.data.query("q", inputs={"year": 2026}).rows == [[1.0]]


@pytest.mark.parametrize(
    ("test", "value", "expected"),
    [
        *(("$x is null", empty, 150) for empty in (None, "", [])),
        *((f"store_id {form}", value, 30) for form in ("in $x", "in ($x)", "= any($x)") for value in ("1", [1, 9])),
        ("store_id not in $x", ["1", "2"], 80),
        ("store_id not in ($x)", 3, 70),
        ("list_contains($x, day)", ["2026-03-04"], 40),
        ("store_id in (select unnest($x))", 2, 40),
        ("store_id = $x", ["2"], 40),
        ("store_id > $x", "1.5", 120),
        ("store_id = $x", "1.4", None),
        ("store_id >= $x", "14e-1", 120),
        ("store_id >= coalesce($x, 0)", "1.4", 120),
        ("greatest(store_id, $x) > 1", "1.4", 150),
        ("store_id >= case when $x is null then 0 else $x end", "1.4", 120),
        ("store_id + 0 in $x", ["1.4", "3"], 80),
        ("coalesce(region, $x) = '1.50'", "1.50", 80),
        ("revenue * $x = 15", "1.5", 10),
        ("day between $x and '2026-03-04'", "2026-01-01", 60),
        ("region = $x", "it's south", 40),
        ("region = $x", "' or true --", None),
        ("region in $x", "northern", None),
        ("contains($x, region)", "northern", 30),
        ("region in $x", [None, "north"], 110),
        ("region ilike '%' || $x || '%'", "SOU", 40),
        ("region ilike '%' || $x || '%'", ["SOU"], 40),
        ("region = lower($x)", ["NORTH"], 30),
        ("region = coalesce($x, region)", ["north"], 30),
        ("region in coalesce($x, ['north'])", ["north", "it's south"], 70),
        ("day < make_date($x, 1, 1)", ["2026"], 10),
        *(("year(day) = $x - 1", year, 10) for year in ("2026", ["2026"], 2026)),
        ("size >= $x", "medium", 60),
        ("size < 'large' and $x", True, 50),
    ],
)
def test_inputs_are_values_in_the_form_that_their_place_expects(shop, test, value, expected):
    sql = f"select sum(revenue) from sales join stores using (store_id) where {test}"
    assert rows(shop, sql, x=value) == [[expected]]


def test_a_rate_of_nothing_is_missing_for_the_readers_of_its_query(design):
    design.bind(t=pd.DataFrame({"team": ["a", "b", "c"], "won": [0, 1, 3], "played": [0, 2, 4]}))
    design.write("queries/rates.sql", "select team, sum(won) / sum(played) as rate from t group by all")
    assert design.data.query("rates", sort=["-rate"]).rows == [["c", 0.75], ["b", 0.5], ["a", None]]
    assert design.data.query("rates", where={"rate": {"gt": 0.6}}).total == 1
    assert rows(design, "select avg(rate), max(rate), count(rate) from rates") == [[0.625, 0.75, 2]]
    assert rows(design, "select count(*) / count(*) as share from t where false") == [[None]]


def test_a_query_keeps_its_own_order_and_one_without_has_a_steady_one(shop):
    shop.write("queries/all.sql", "select * from sales where revenue > 10")
    assert shop.data.query("all", select=["revenue"], sort=["-profit"]).rows == [[20], [40], [80]]
    assert rows(shop, "select store_id, sum(revenue) from sales group by 1 order by 2 desc") == [
        [3, 80],
        [2, 40],
        [1, 30],
    ]
    assert rows(shop, "select size, count(*) from sales group by 1")[:2] == [["small", 1], ["medium", 1]]
    assert rows(shop, 'select count(*) from (select distinct * from "all")') == [[3]]
    assert rows(shop, "with recursive n(i) as (select 1 union all select i + 1 from n where i < 2) from n") == [
        [1],
        [2],
    ]


def test_days_are_those_of_a_columns_own_zone(design):
    late = pd.to_datetime(["2026-03-07 23:30"]).tz_localize("America/New_York")
    design.bind(t=pd.DataFrame({"left_at": late, "came_at": late.tz_convert("Asia/Tokyo") + pd.Timedelta(hours=2)}))
    assert rows(design, "select left_at::date, hour(left_at) from t") == [["2026-03-07", 23]]
    assert rows(design, "select left_at, came_at, came_at - left_at from t") == [
        ["2026-03-07T23:30:00-05:00", "2026-03-08T15:30:00+09:00", "2 h"]
    ]
    assert rows(design, "select day(left_at), hour(came_at at time zone 'UTC') from t") == [[7, 6]]
    with pytest.raises(InvalidInputError, match="several zones"):
        rows(design, "select day(left_at), day(came_at) from t")


@pytest.mark.parametrize("in_file", [False, True], ids=["frame", "parquet"])
def test_zoned_times_in_nanoseconds_can_be_subtracted(design, tmp_path, in_file):
    def bind(name, **columns):
        (frame := pd.DataFrame(columns)).to_parquet(file := tmp_path / f"{name}.parquet")
        design.bind(**{name: file if in_file else frame})

    left = pd.to_datetime(["2026-01-01 08:00"]).as_unit("ns").tz_localize("Europe/Berlin")
    bind("t", left_at=left, came_at=left + pd.Timedelta(minutes=90))
    assert rows(design, "select came_at - left_at, hour(came_at) from t") == [["1 h 30 min", 9]]
    bind("fine", left_at=left + pd.Timedelta(1, "ns"))
    assert rows(design, "select left_at from fine") == [["2026-01-01T08:00:00.000000001+01:00"]]


def test_a_bad_query_names_its_cause_and_its_line(shop, tmp_path):
    (secret := tmp_path / "secret.csv").write_text("a\n1\n")
    shop.bind(file=secret)
    shop.write("queries/back.sql", "from q")
    for sql, cause in {
        "select 'é'\nfrom where": "q.sql, line 2: This is not valid SQL",
        "select 1\nfrom sale": "line 2: Nothing is bound as 'sale'.*Did you mean 'sales'",
        "select $x,\n\n  revenu from sales": 'line 3: Referenced column "revenu" not found',
        "from back": "cycle: q → back → q",
        "": "holds one SELECT",
        "select 1; select 2": "holds one SELECT",
        "delete from sales": "can only read, so DELETE",
        f"copy sales to '{tmp_path}/out.csv'": "can only read, so COPY",
        "with a as (delete from sales returning *) from a": "can only read",
        "set threads = 1": "can only read",
        f"from '{secret}'": "reads no files",
        f"from read_csv('{secret}')": r"read_csv\(\) is refused",
        "from query('select 1')": r"query\(\) is refused",
        "select current_setting('allowed_paths')": "current_setting",
        "from duckdb_views, (with duckdb_views as (select 1) select 1)": "Nothing is bound as 'duckdb_views'",
        "with duckdb_views as (from duckdb_views) from duckdb_views": "Nothing is bound as 'duckdb_views'",
        "from information_schema.tables": "There is no table",
        "show all tables": "refused",
        "pivot stores on region": "list its values",
        "select ?": "Name each input",
        "select region::int from stores": "(?s)q.sql: The query failed on the rows.*north",
    }.items():
        with pytest.raises(InvalidInputError, match=cause):
            rows(shop, sql)
    with pytest.raises(InvalidInputError, match=r"no input 'yaer'\. It takes year"):
        rows(shop, "select $year", yaer=1)
    with pytest.raises(InvalidInputError, match="holds several values"):
        rows(shop, "from sales where store_id = $x", x=[1, 2])
    with pytest.raises(NotFoundError, match="Did you mean 'sales'"):
        shop.data.query("sale")
    with pytest.raises(InvalidInputError, match="is the name of queries/q"):
        shop.bind(q=1)
    assert not (tmp_path / "out.csv").exists()


def test_a_runaway_query_ends_at_a_limit_or_when_it_is_cancelled(shop):
    settings.update(query_timeout=0.2)
    with pytest.raises(InvalidInputError, match=r"stopped after 0\.2 s"):
        rows(shop, RUNAWAY)
    settings.update(query_timeout=100, query_memory=64)
    with pytest.raises(InvalidInputError, match="more than 64 MB"):
        rows(shop, "select count(distinct range::varchar) from range(1000000000)")
    context, stop = copy_context(), Future()
    context.run(cancel_token.set, stop)
    threading.Timer(0.3, stop.set_result, [None]).start()
    with pytest.raises(InvalidInputError, match="cancelled"):
        context.run(rows, shop, RUNAWAY)
    assert rows(shop, "select count(*) from sales") == [[4]]


@pytest.mark.parametrize("tables", ["sales join boxes", "boxes join sales", "sales full join boxes"])
def test_a_category_that_is_joined_to_text_compares_in_its_own_order(shop, tables):
    shop.bind(boxes={"size": ["small", "medium", "large", "odd"], "litres": [1, 2, 3, 4]})
    joined = f"select litres from {tables} using (size) where %s order by litres"
    assert rows(shop, joined % "size >= 'medium'") == [[2], [3]]
    assert rows(shop, joined % "size between $least and 'medium'", least="small") == [[1], [2]]
    assert rows(shop, joined % "boxes.size < 'medium'") == [[3]]

    merged, sizes = f"from {tables} using (size) where litres is not null", ["small", "medium", "large"]
    listed = sizes + ["odd"] * ("full" in tables)
    for select, order in [("size", "size"), ("size as s", "s"), ("distinct size", "1"), ("size", "all")]:
        assert [size for [size] in rows(shop, f"select {select} {merged} order by {order}")] == listed
    assert rows(shop, f"select list(size order by size) {merged}") == rows(shop, f"select {listed}")
    assert rows(shop, f"select size, rank() over (order by size) {merged} group by size order by 2")[0] == ["small", 1]
    extremes = f"with j as (select * {merged}) select min(size), max(j.size), arg_max(litres, size) from j"
    assert rows(shop, extremes) == [["small", "large", 3]]
    assert list(shop.data.query("q").columns) == ["min(size)", "max(j.size)", "arg_max(litres, size)"]

    shop.write("queries/merged.sql", f"select * {merged}")
    by_size = shop.data.query("merged", group=["size"], sort=["size"])
    assert (by_size.rows, by_size.orders) == ([[size] for size in listed], {"size": listed})
    assert shop.data.query("merged", where={"size": {"gt": "small"}}, measures={"a": "min(size)"}).rows == [["medium"]]
    assert list(shop.data.frame("merged")["size"].sort_values()) == listed
    assert rows(shop, "select max(size) from merged where size < 'large'") == [["medium"]]


@pytest.mark.parametrize(
    ("less", "more"),
    [("9", "10"), ("-2", "-1.5"), (9, 10), (str(2**53), str(2**53 + 1)), ("2026-9-30", "2026-10-01"), ("10", "a")],
)
def test_two_inputs_compare_as_what_they_are(design, less, more):
    sql = "select $a < $b, $a = $b, $b between $a and $b, coalesce($c, $a) >= $b, least($b, $c, $a)::text"
    assert rows(design, sql, a=less, b=more) == [[True, False, True, False, str(less)]]


@pytest.mark.parametrize(
    "sql",
    [
        "select size from sizes union select size from boxes order by all",
        "select size from boxes union select size from sizes order by 1",
        "select kind as size from (select size as kind from boxes) union select size from sizes order by size",
        "from sizes union by name select size from boxes order by all",
        "with both_ as (from sizes union from boxes) select size from both_ order by size",
        "select * from (from sizes union from boxes) order by 1",
        "select distinct * from sizes full join boxes using (size) order by all limit 9",
    ],
)
def test_a_category_keeps_its_order_through_union_and_order_by_all(shop, sql):
    listed = ["small", "medium", "large", "odd"]
    shop.bind(sizes=pd.DataFrame({"size": pd.Categorical(["large", "small"], listed[:3], True)}))
    shop.bind(boxes={"size": ["odd", "medium", None, "small"]})
    assert rows(shop, sql) == [[size] for size in [*listed, None]]
    assert shop.data.query("q", group=["size"]).orders == {"size": listed}
    if "limit" not in sql:
        assert rows(shop, f"{sql} desc limit 4") == [["large"], ["medium"], ["small"], ["odd"]]


def test_a_column_that_a_star_renames_has_its_values(shop):
    shop.bind(one={"id": [1], "name": ["a"]}, other={"id": [1], "name": ["b"]})
    for sql in ("from one join other using (id)", "with j as (from one join other using (id)) select name_1 from j"):
        shop.write("queries/q.sql", sql)
        assert shop.data.query("q", group=["name_1"]).rows == [["b"]]


@pytest.mark.parametrize(
    "sql",
    [
        "with f as (from t) select count(*) as n from (select distinct * from f)",
        "with f as (from t) select count(distinct f) as n from f",
        "select count(distinct s) as n from (from t) s",
        "with f(x, y) as (from t) select sum(y) as n from f",
        "with f as (from t) select sum(#2) as n from f",
        "with f as (from t order by 2 desc limit 1) select a as n from f",
        "with f as (from t order by all desc limit 1) select c as n from f",
        "with f as (from t) select count(*) as n from (from f union from f)",
        "with f as (select * rename (b as n) from t) select sum(n) as n from f",
        "with f as (select * exclude (a) replace (b + 1 as c) from t) select sum(c) as n from f",
        "with f as (from t) select greatest(*columns(*)) as n from f",
        "with t as (from t) select count(*) as n from t where (1, 5, 7) in (from t)",
    ],
)
def test_a_star_gives_the_values_of_columns_that_nothing_names(design, sql):
    design.bind(t=(t := pd.DataFrame({"a": [1, 1, 0], "b": [5, 6, 9], "c": [7, 8, 2]})))
    design.write("queries/q.sql", sql)
    with duckdb.connect() as plain:
        expected = plain.register("t", t).sql(sql).fetchall()
    assert design.data.query("q", select=["n"]).rows == list(map(list, expected))
