"""Stand-ins pass and fail a design's filters and meet in its joins, and the queries run on them unchanged."""

import pytest

from design_studio_nb.data.page_data import PageData, PageQuery
from design_studio_nb.data.shape import Shape
from design_studio_nb.data.stand_ins import STATES

FLIGHTS = {
    "origin": "text",
    "carrier_id": "integer",
    "status": "text",
    "delay": "number",
    "seats": "integer",
    "fare": "decimal",
    "day": "date",
    "left_at": "datetime",
    "taxi": "duration",
    "cancelled": "boolean",
}
SCHEMA = {
    "flights": Shape(kind="table", columns=FLIGHTS),
    "airports": Shape(kind="table", columns={"iata": "text", "state": "text", "latitude": "number"}),
    "carriers": Shape(kind="table", columns={"id": "integer", "name": "text"}),
}
PAGE = """<select data-nb-input=status><option>Landed<option selected>Diverted</select>
<input data-nb-input=seats type=range min=500 max=900>
<b data-nb-value="count(flights)" data-nb-query='{"where":{"origin":["SFO"],"fare":{"gt":4000}}}'></b>"""


@pytest.fixture
def ask(adopt):
    design = adopt({"index.html": PAGE})

    def ask(sql, state="real", name="q", query=None, **inputs):
        design.write("queries/q.sql", sql)
        data = PageData(design.site(), SCHEMA, state=state)
        answer = data.answer(PageQuery(id="1", name=name, query=query or {}, inputs=inputs))
        assert not isinstance(answer, dict), answer
        return answer.rows

    return ask


def test_rows_lie_on_both_sides_of_each_comparison(ask):
    for test in [
        "delay <= 15",
        "delay > 600",
        "0 > seats",
        "seats = 1234",
        "fare between 0.10 and 0.12",
        "status in ('late', 'lost')",
        "lower(status) like '%wait%'",
        "status is null",
        "day >= date '2019-03-01'",
        "year(left_at) = 2011",
        "left_at::date = '2030-02-03'",
        "day > current_date - interval 7 day",
        "status = 'x' and seats > 5000 and delay < -200 and not cancelled and day < '2001-01-01' and origin = 'JFK'",
    ]:
        [[passing]] = ask(f"select count(*) from flights where {test}")
        assert 0 < passing < 48, test
    [[rate]] = ask("select avg(case when delay <= 15 then 1 else 0 end) from flights")
    assert 0.1 < rate < 0.9


def test_inputs_and_short_form_filters_find_rows(ask):
    sql = "select count(*) from flights where ($status is null or status in $status) and seats >= $seats"
    assert ask(sql, status="Diverted", seats=700)[0][0] >= 3
    assert ask(sql, status="Landed", seats=0)[0][0] > 0
    assert ask(sql, status="Offered nowhere", seats=0) == [[0]]
    assert ask(sql, name="flights", query={"where": {"origin": ["SFO"], "fare": {"gt": 4000}}})


def test_keys_join_without_multiplying_rows(ask):
    joined = "from flights f join airports a on a.iata = f.origin join carriers c on c.id = carrier_id"
    [[rows, origins]] = ask(f"select count(*), count(distinct origin) {joined}")
    assert (rows, 1 < origins < 24) == (48, True)
    for state in ("real", "longest", "extremes"):
        assert ask(f"select count(*) {joined} where state = 'CA' and delay > 300", state)[0][0] > 0


def test_two_columns_that_look_up_one_table_differ_and_so_do_gaps(adopt):
    trips = {"origin": "text", "destination": "text", "day": "date", "delay": "number"}
    schema = {"trips": Shape(kind="table", columns=trips), "ports": Shape(kind="table", columns={"port": "text"})}
    sql = """select count(distinct origin), count(*) filter (origin <> destination), min(origin),
        count((select port from ports where port = origin)), count((select port from ports where port = destination)),
        count(*) filter (delay is null and day is not null) from trips"""
    data = PageData(adopt({"index.html": "", "queries/q.sql": sql}).site(), schema)
    [[origins, apart, name, *found, gaps]] = data.answer(PageQuery(id="1", name="q", query={})).rows
    assert (origins < 24, apart > 24, name, found, gaps > 3) == (True, True, "Port 1", [48, 48], True)


def test_names_suggest_ranges_and_no_query_changes_its_meaning(ask):
    [[south, north]] = ask("select min(latitude), max(latitude) from airports")
    assert 25 <= south < north <= 50
    assert ask("select count(distinct year(day)) > 1 from flights") == [[True]]
    assert ask("from flights where seats > 5 and seats < 5") == []
    odd = "seats < 1e300 and day <= '9999-12-31' and year(left_at) > 0 and fare > -1e30"
    counts = {state: ask(f"select count(*) from flights where {odd}", state)[0][0] for state in STATES}
    assert (counts["real"] > 0, counts["empty"]) == (True, 0)
