"""A table in PostgreSQL gives what the same rows give in memory, while its rows and its password stay there."""

import json
import random
import threading
from concurrent.futures import Future
from contextvars import Context
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pyarrow as pa
import pytest

from design_studio_nb import InvalidInputError
from design_studio_nb.cancellation import cancel_token
from design_studio_nb.data.databases import connections, source
from design_studio_nb.data.page_data import PageData, PageQuery
from tests.support.postgres import PASSWORD, USER, Postgres

pytestmark = pytest.mark.integration

ROWS = 400
ODD = "it's \\ 100% ${env:HOME} :p1 $1"
INPUTS = {"kinds": ["a", "É"], "year": [2026], "least": "2.5", "odd": ODD, "since": "2026-11-01", "none": None}

# Each must be computed in the database, which the test proves by allowing only a quarter of the rows to be fetched.
SENT = [
    "select kind, count(*), count(real), count(distinct n), sum(big), sum(money), sum(real) from t group by all",
    "select min(kind), max(kind), min(moment), max(day), min(money), max(big), max(small), min(wall) from t",
    "select avg(n), avg(money), avg(real), median(n), median(real), sum(distinct n) from t where real < 9",
    "select kind, median(real), avg(real) from t where real > 1 group by 1",
    "select sum(n), avg(n), min(kind), count(*) from t where n > 1000",
    "select flag, round(avg(case when n <= 3 then 1 else 0 end), 3) rate, sum((n > 2)::int) from t group by flag",
    "select kind k, sum(money * n) / sum(n) from t where $year is null or year(day) in $year group by k",
    "select t.kind, count(*) filter (where flag) as n from t group by kind having count(*) > 50 order by n, 1 limit 2",
    "select count(*) from t where kind in $kinds and n >= $least and ($none is null or n = $none)",
    "select count(*) from t where kind = $odd or kind like '%\\ 1%' and kind not like 'a_'",
    "select kind < 'a', kind between 'B' and 'b', n not in (1, null), not flag, count(*) from t group by all",
    "select date_trunc('month', day), date_trunc('week', wall), quarter(day), month(wall), count(*) from t "
    "group by all",
    "select date_trunc('day', moment), extract(hour from moment), count(*) from t where moment >= $since group by all",
    "select (moment at time zone 'America/New_York')::date, day(moment), count(*) from t group by 1, 2",
    "select hour(moment at time zone 'America/New_York'), count(*) from t where moment::date = $since group by 1",
    "select count(*) from t where day < wall and day <= current_date + 36500 and small = 0.1::double",
    "select sum(coalesce(money, 0) - 1.5), sum(abs(-n) / 2), sum(n / nullif(n - 1, 0)), max(n::varchar) from t",
    "select count(*) from t where big = 9007199254740993 and real is null and money <> 19.99",
    "select count(*) from t where contains(lower(kind), 'é') or contains(kind, 'B')",
    "select distinct kind, flag from t",
    "select label, sum(n) from t join lookup using (kind) where weight > 1 group by all",
    "select l.w, count(*) from t left join (select kind, 1 w from lookup where weight > 1) l "
    "on l.kind = t.kind group by 1",
    "with kept as (select *, n + 1 as m from t where flag) "
    "select kind, sum(m) / (select sum(m) from kept) from kept group by 1",
    "select year(day) y, sum(n) - lag(sum(n)) over (order by year(day)) from t group by 1 qualify y > 0",
    "select kind, s, near from (select kind, sum(n) s from t group by 1) join here using (kind)",
    "select id, upper(kind) from t where flag order by kind desc, real nulls first, id limit 5 offset 3",
    "select kind, string_agg(id::varchar, ',' order by id) from t "
    "where id < 40 and regexp_matches(kind, '[aB]') group by 1",
    "select floor(real), floor(-small), isfinite(real), count(*) from t group by all",
    "select date_trunc((select if(count(*) > 9, 'month', 'day') from t), day), count(*) from t "
    "where n > (select avg(n) from t where kind < (select max(kind) from lookup)) group by 1",
    "select count(*) from t where n = (select n from t where n > 9) or n < (select 3)",
    "select id, near from t left join here using (kind) where id < 30 and near is null",
]
# These need the rows themselves.
PULLED = [
    "from t",
    "select kind, quantile_cont(n, 0.9), stddev(n), median(money) from t group by rollup (kind)",
    "select count(*), count(id) from here left join t using (kind) where id is null",
    "select count(*) from lookup l where exists (select 1 from t where t.kind = l.kind and n > l.weight)",
    "select count(*) from t where n > (select max(near) from here)",
    "select count(*) from lookup l where weight < (select avg(n) from t where t.kind = l.kind)",
    "select id, n - avg(n) over (partition by kind) from t order by id limit 4",
    "select sum(n // 2), sum(n % 2), count(*) filter (where upper(kind) = 'A') from t",
    "with r as (select id, random() x from t) select count(*) from r a join r b using (id, x)",
    "with recursive r(i) as (select min(n) from t union all select i + 1 from r where i < 4) from r",
    "select count(*) from (select * from t a(x, y) where x < 9 union all select * from t)",
    "pivot (select kind, flag, n from t) on flag in (true, false) using sum(n)",
]
SHORT = [
    {"group": ["bin(real)"]},
    {"group": ["flag", "bin(money, 0.1)"], "measures": {"s": "sum(n)"}},
    {"where": {"flag": True}, "group": ["bin(n)"]},
    {"sort": ["-kind", "id"], "limit": 7, "page": 3},
    {"where": {"id": list(range(30)), "kind": {"ne": "a"}}, "sort": ["id"]},
    {"where": {"moment": {"le": "2026-11-01"}}, "group": ["hour(moment)"], "measures": {"n": "mean(flag)"}},
    {"search": {"text": "É", "columns": ["kind", "n"]}, "measures": {"s": "sum(real)", "d": "distinct(day)"}},
    {"where": {"wall": {"gt": "2026-11-01T01:30:00"}, "money": 0.1}, "group": ["month(day)", "kind"]},
]


@pytest.fixture(scope="module")
def tables(database):
    chance = random.Random(7)

    def column(values, kind=None):
        return pa.array([None if chance.random() < 0.1 else chance.choice(values) for _ in range(ROWS)], kind)

    moments = [datetime(2026, 10, 31, 20, tzinfo=UTC) + timedelta(minutes=50 * step) for step in range(30)]
    rows = {
        "id": range(ROWS),
        "kind": column(["a", "A", "B", "b ", "É", "é", "", ODD]),
        "n": column(range(1, 7), pa.int32()),
        "big": column([2**53 + 1, 2**53 + 2, 2**62, -7]),
        "real": column([0.5, 1.25, -3.0, float("nan"), float("inf")]),
        "small": column([0.1, 0.2], pa.float32()),
        "money": column([Decimal("0.10"), Decimal("19.99"), Decimal("-5.00")]),
        "flag": column([True, False]),
        "day": column([date(2025, 12, 31), date(2026, 1, 1), date(2026, 7, 4)]),
        "moment": column(moments),
        "wall": column([moment.replace(tzinfo=None) for moment in moments]),
    }
    local = {
        "t": pa.table(rows),
        "lookup": pa.table({"kind": ["a", "B", "z"], "label": list("xyz"), "weight": [1, 2, 3]}),
    }
    return local, {name: database.table(table, f"stored_{name}") for name, table in local.items()}


def answers(design, bound, cases):
    design.bind(here=pa.table({"kind": ["a", "é", "q"], "near": [1, 2, 3]}), **bound)
    found = {}
    for case in cases:
        if isinstance(case, str):
            design.write("queries/q.sql", case)
            result = design.data.query("q", inputs={key: item for key, item in INPUTS.items() if f"${key}" in case})
        else:
            result = design.data.query("t", **case)
        rows = [[float(f"{cell:.12g}") if isinstance(cell, float) else cell for cell in row] for row in result.rows]
        ordered = "limit" in case
        found[str(case)] = result.columns, result.total, rows if ordered else sorted(rows, key=repr)
    return found


def differences(design, tables, cases):
    wanted, found = (answers(design, bound, cases) for bound in tables)
    return [(case, found[case], wanted[case]) for case in wanted if found[case] != wanted[case]]


def test_translated_queries_run_in_the_database_and_agree_with_duckdb(design, tables, monkeypatch):
    monkeypatch.setattr(connections, "MAX_FETCHED_ROWS", ROWS // 4)
    assert differences(design, tables, SENT + SHORT) == []
    design.write("queries/q.sql", "select stddev(n) from t")
    with pytest.raises(InvalidInputError, match=r"q.sql: .* more than 100 rows .* because stddev\(\)"):
        design.data.query("q")


def test_other_queries_pull_their_rows_and_agree_with_duckdb(design, tables):
    assert differences(design, tables, PULLED) == []


def test_a_slow_query_is_stopped_or_cancelled(design, database, monkeypatch):
    design.bind(t=database.slow_table())
    context, stop = Context(), Future()
    context.run(cancel_token.set, stop)
    threading.Timer(0.5, stop.set_result, [None]).start()
    with pytest.raises(InvalidInputError, match="was cancelled"):
        context.run(design.data.query, "t", measures={"n": "max(n)"})
    monkeypatch.setenv("DESIGN_STUDIO_QUERY_TIMEOUT", "1")
    with pytest.raises(InvalidInputError, match="stopped after 1 s"):
        design.data.query("t", measures={"n": "max(n)"})


def test_postgres_types_bind_and_changed_rows_are_seen(design, database, monkeypatch):
    database.execute(
        """create type mood as enum ('sad', 'fine');
        create table odd ("a ""b"" %s" char(4), m mood, u uuid, j jsonb, l int[], i interval, x numeric, d date);
        insert into odd values ('ab', 'sad', null, '{"a": 1}', '{1,2}', '26 hours', 1.5, 'infinity'),
            ('ab ', 'fine', null, null, null, '3 hours', 'NaN', '2026-03-04')"""
    )
    design.bind(t=database.ibis.table("odd"))
    assert design.data.query("t", where={'a "b" %s': "ab"}, sort=["m"]).rows == [
        ["ab", "fine", None, None, None, "3 h", None, "2026-03-04"],
        ["ab", "sad", None, '{"a": 1}', "{1,2}", "1 d 2 h", "1.500000000000000000", None],
    ]
    assert design.data.query("t", measures={"mean": "mean(i)"}).rows == [["14 h 30 min"]]
    assert design.data.query("t", total_only=True).total == 2
    database.execute("delete from odd")
    monkeypatch.setattr(source, "FRESH_SECONDS", 0)
    assert design.data.query("t", total_only=True).total == 0


def test_postgres_is_only_read_with_the_role_of_the_notebook(design, database):
    database.execute(
        """create table log (n int); create role reader; create table closed (n int);
        create function note() returns int language sql as 'insert into log values (1) returning n';
        create view writing as select note() as n"""
    )
    design.bind(t=database.ibis.table("writing"))
    with pytest.raises(InvalidInputError, match="read-only transaction"):
        design.data.query("t")
    assert database.ibis.con.execute("select count(*) from log").fetchall() == [(0,)]
    other = Postgres(database.address)
    closed = other.ibis.table("closed")
    other.execute("set role reader")
    with pytest.raises(InvalidInputError, match="permission denied"):
        design.bind(t=closed)


def test_postgres_credentials_reach_no_file_model_or_page(adopt, database, tmp_path):
    design = adopt({"index.html": '<b data-nb-value="count(t)"></b>'})
    database.execute(f"create role canary_guest login superuser password '{PASSWORD}'")
    guest = Postgres(database.address | {"user": "canary_guest"})
    design.bind(t=guest.table(pa.table({"n": [1]}), "guarded"))
    told = [design.data.describe(), repr(design.data), design.data.bound, design.data.query("t")]

    def load():
        import ibis

        return {"t": ibis.connect("postgres://canary_guest:canary-password-8231@127.0.0.1/postgres").table("guarded")}

    with pytest.raises(InvalidInputError, match="holds the password") as refusal:
        design.ship(tmp_path / "app", load)
    with pytest.raises(InvalidInputError) as no_table:
        design.bind(connection=guest.ibis)
    database.execute("alter role canary_guest nologin")
    page = PageData(design.site(), design.data.schema, design.data.current())
    failed = page.answer(PageQuery(id="1", name="t", query={"total_only": True}))
    assert "cannot be reached" in failed["error"]
    told += [refusal.value, no_table.value, failed, page.catalogue()]
    told += [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    text = json.dumps(told, default=str)
    assert [word for word in (PASSWORD, USER, "canary_guest", "127.0.0.1") if word in text] == []
