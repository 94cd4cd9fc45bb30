"""A page's inputs in Python: links to ipywidgets, and feeds."""

from datetime import date, datetime

import ipywidgets
import pytest

from design_studio_nb import InvalidInputError

PAGE = """<input type="date" data-nb-input="day"><input type="datetime-local" data-nb-input="at">
<select data-nb-input="year"><option value="">All<option>2025<option>2026</select>
<select multiple data-nb-input="years"><option>2025<option>2026</select>
<input type="number" value="5" data-nb-input="least"><input data-nb-input="code">"""


@pytest.fixture
def app(adopt):
    yield (app := adopt({"index.html": PAGE}).widget())
    app.close()


@pytest.mark.parametrize(
    ("name", "make", "choices"),
    [
        ("day", ipywidgets.DatePicker, [("2026-03-01", date(2026, 3, 1)), ("", None)]),
        ("day", lambda: ipywidgets.DatePicker(value=date(2025, 1, 1)), [("", None), ("2026-03-01", date(2026, 3, 1))]),
        ("at", ipywidgets.NaiveDatetimePicker, [("2026-03-01T08:30", datetime(2026, 3, 1, 8, 30)), ("", None)]),
        ("year", lambda: ipywidgets.Dropdown(options=[2025, 2026]), [("2026", 2026), ("2025", 2025)]),
        ("year", lambda: ipywidgets.Dropdown(options=[None, 2025]), [("2025", 2025), ("", None)]),
        ("year", lambda: ipywidgets.Dropdown(options=["2025", "2026"]), [("2026", "2026"), ("2025", "2025")]),
        (
            "years",
            lambda: ipywidgets.SelectMultiple(options=[2025, 2026], value=[2025]),
            [(["2026"], (2026,)), ([], ())],
        ),
        ("code", ipywidgets.Text, [("7", "7"), ("", "")]),
    ],
)
def test_a_link_keeps_each_side_in_its_own_type(app, name, make, choices):
    ipywidgets.link((widget := make(), "value"), (app.inputs, name))
    for on_page, in_python in choices:
        assert (app._controls.set(name, on_page), widget.value) == (True, in_python)
    for on_page, in_python in choices:
        widget.value = in_python
        assert app._controls.page_values()[name] == on_page


def test_an_unlinked_input_is_text_and_refuses_what_its_field_cannot_hold(app):
    app._controls.set("day", "2026-03-01")
    assert app.inputs.day == "2026-03-01"
    for name, value in [("day", 5), ("year", [2025]), ("year", True), ("year", float("nan"))]:
        with pytest.raises(InvalidInputError, match="takes a text"):
            setattr(app.inputs, name, value)


def test_a_cleared_number_leaves_a_slider_alone_and_reaches_the_feed(app):
    ipywidgets.link((slider := ipywidgets.IntSlider(5), "value"), (app.inputs, "least"))
    seen = []
    app.feed(lambda least: seen.append(least) or {})
    assert (app._controls.set("least", None), slider.value, app.error) == (True, 5, None)
    assert (app._controls.set("least", 8), slider.value, seen) == (True, 8, [5, None, 8])


def test_a_feed_replaces_the_earlier_ones_of_its_bindings_or_its_name(app):
    ran = []
    for key in ("old", "new"):
        cell = f"@app.feed\ndef load(least):\n    ran.append({key!r})\n    return dict({key}=least, both=least)"
        exec(cell, {"app": app, "ran": ran})
    app.feed(lambda least: ran.append("replaced") or {"both": -least})
    app.feed(lambda code: {"both": 0})
    ran.clear()
    app.inputs.least = 7
    assert ran == ["new"]
    assert [app.design.data.query(name).rows for name in ("new", "both")] == [[[7]], [[0]]]
