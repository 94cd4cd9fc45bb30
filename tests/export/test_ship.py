"""The folder that serves a design under Voilà."""

import json
import math
import sys
import xml.dom.minidom
from datetime import timedelta
from math import floor
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from matplotlib.figure import Figure

from design_studio_nb import ConflictError, InvalidInputError, NotFoundError, Workspace
from design_studio_nb.data.data import Data
from design_studio_nb.export.copied_data import read_copies
from design_studio_nb.export.loader_code import function_code
from design_studio_nb.export.ship import Shipping
from design_studio_nb.store.limits import MAX_FILE_BYTES
from tests.support.sales import CANARY, PAGE, every_type, sales

KEY = "secret"


@pytest.fixture
def shop(adopt):
    design = adopt({"index.html": PAGE})
    design.bind(sales=pd.DataFrame(sales(CANARY)))
    return design


def half(number):
    return floor(number / 2)


def load(rate):
    return {"sales": pd.DataFrame({"name": ["a"], "region": ["n"], "units": [half(rate) * math.pi]})}


def leaky():
    return {"key": KEY}


def test_a_loader_ships_with_its_imports_and_helpers_but_no_variable(shop, tmp_path):
    exec(function_code([load]), scope := {})
    assert scope["load"](4)["sales"].equals(load(4)["sales"])
    for loader, cause in [(leaky, "leaky uses KEY"), (dict, "written with def"), (None, "Name where")]:
        with pytest.raises(InvalidInputError, match=cause):
            shop.ship(tmp_path / "app", loader)
    folder = shop.ship(tmp_path / "app", load, check=False)
    assert f"pandas=={pd.__version__}" in (folder / "requirements.txt").read_text().split()
    with pytest.raises(ConflictError, match="not an empty folder"):
        shop.ship(folder, load)


def test_a_cell_ships_without_its_outputs(shop, tmp_path):
    output = nbformat.v4.new_output("stream", text=CANARY)
    cell = nbformat.v4.new_code_cell("import polars\n%time x = 1", outputs=[output], metadata={"tags": ["rows"]})
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), source := tmp_path / "a.ipynb")
    with pytest.raises(NotFoundError, match="'other'"):
        shop.ship(tmp_path / "app", notebook=source, cell="other")
    folder = shop.ship(tmp_path / "app", notebook=source, cell="rows", check=False)
    shipped = json.dumps(nbformat.read(folder / "app.ipynb", 4))
    assert ("import polars" in shipped, CANARY in shipped) == (True, False)
    assert "polars==" in (folder / "requirements.txt").read_text()


def parse():
    return xml.dom.minidom.parseString("<a/>")


def test_a_submodule_keeps_its_import():
    assert "import xml.dom.minidom\n" in function_code([parse])


def from_file():
    Path("cache.txt").write_text("rows")
    __import__("hypothesis")
    return {"sales": pd.read_csv("data/sales.csv")}


def test_the_trial_start_names_what_is_missing_and_leaves_nothing_behind(shop, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data").mkdir()
    pd.DataFrame(sales()).to_csv("data/sales.csv", index=False)
    shop.edit("index.html", "<h1>", '<b data-nb-value="goal"></b><h1>')
    shop.bind(goal=1200)
    for files, cause in [([], r"FileNotFoundError.*sales.csv.*\n.*files="), (["data"], "shows goal, which")]:
        with pytest.raises(InvalidInputError, match=cause):
            shop.ship("app", from_file, files=files)
        assert not Path("app").exists()
    folder = shop.ship("app", from_file, files=["data"], data=["goal"])
    left = "README.md app.ipynb bound-data data design-studio requirements.txt vendor voila.json"
    assert sorted(path.name for path in folder.glob("[!.]*")) == left.split()
    assert [path.name for path in (folder / "design-studio").iterdir()] == [shop.slug]
    assert "hypothesis==" in (folder / "requirements.txt").read_text()


def test_only_confirmed_data_is_copied_and_it_binds_as_it_did(shop, tmp_path):
    shop.write("queries/joined.sql", "select * from parts")
    shop.edit("index.html", "<h1>", '<b data-nb-value="count(joined)"></b><b data-nb-value="kpi.target"></b><h1>')
    for year in (2025, 2026):
        (tmp_path / f"parts/year={year}").mkdir(parents=True)
        pd.DataFrame(sales()).to_parquet(tmp_path / f"parts/year={year}/0.parquet")
    levels = pd.Categorical(["high", None, "low"], ["low", "high"], True)
    odd = pd.DataFrame({"level": levels, "Level": [[1], [], None], "took": [timedelta(hours=26), None, timedelta(0)]})
    shop.bind(parts=tmp_path / "parts/*/*.parquet", kpi={"target": 7}, goal=1.5, unused=KEY, plot=Figure())
    shop.bind(every=every_type(), odd=odd, series=pd.Series([1, 2], name="units"))
    with pytest.raises(InvalidInputError, match=r"data=True.*: kpi .*; parts \(6 rows of no column.*; sales \(3 rows"):
        shop.ship(tmp_path / "app")
    assert [copy.name for copy in shop.part(Shipping).plan().copies] == ["kpi", "parts", "sales"]

    names = [name for name in shop.data.bound if name != "unused"]
    folder = shop.ship(tmp_path / "app", data=names, check=False)
    other = shop.workspace.create("other")
    other.bind(**read_copies(folder / "bound-data"))
    assert list(other.data.bound) == names
    here, there = (design.part(Data) for design in (shop, other))
    assert there.query("parts", total_only=True).total == 6
    for name in set(names) - {"kpi", "parts", "sales"}:  # The design does not show these, so they are whole.
        assert here.bound[name].figure or there.query(name) == here.query(name)
        assert there.bound[name].whole_shape == here.bound[name].whole_shape
        assert there.bound[name].figure == here.bound[name].figure


@pytest.mark.parametrize("kind", ["frame", "parquet", "csv"])
def test_a_copy_holds_only_the_columns_that_the_design_reads(adopt, tmp_path, monkeypatch, kind):
    monkeypatch.setenv("DESIGN_STUDIO_BROWSER", "none")
    shown = {"totals": "total", "listed": "leaves", "spared": "units"}
    page = "".join(f'<p data-nb-rows="{name}"><b data-nb-value=".{column}"></b></p>' for name, column in shown.items())
    design = adopt({"index.html": page + '<b data-nb-value="max(sales.id)"></b><b data-nb-value="kpi.target"></b>'})
    queries = {
        "totals": "with north as (select * from sales where region = 'n') select sum(units) as total from north "
        "group by all order by all",
        "listed": "select * from sales order by units desc",
        "spared": "select * exclude (salary) from sales",
        "unshown": "select note from sales",
    }
    for name, sql in queries.items():
        design.write(f"queries/{name}.sql", sql)
    leaves = pd.date_range("2026-03-07", periods=3, tz="America/New_York")
    frame = pd.DataFrame({"id": [1, 2, 3], "region": list("nsn"), "units": [4, 6, 5], "leaves": leaves})
    frame = frame.assign(salary=pd.Categorical([CANARY] * 3), note=CANARY, **{CANARY: 1})
    if kind != "frame":
        getattr(frame, f"to_{kind}")(tmp_path / f"sales.{kind}", index=False)
    design.bind(sales=frame if kind == "frame" else tmp_path / f"sales.{kind}", kpi={"target": 7, CANARY: 8})
    design.freeze()
    copies = {copy.name: copy.columns for copy in design.part(Shipping).plan().copies}
    assert copies == {"kpi": ["target"], "sales": ["id", "region", "units", "leaves"]}

    folder = design.ship(tmp_path / "app", data=True, check=False)
    assert not any(CANARY.encode() in path.read_bytes() for path in folder.glob("bound-data/**/*.*"))
    shipped = Workspace(folder)[design.slug]
    shipped.bind(**read_copies(folder / "bound-data"))
    assert shipped.data.frame("sales")[["salary", "note"]].isna().all(axis=None)
    for name, column in (shown | {"sales": "id", "kpi": "target"}).items():
        assert shipped.data.query(name, select=[column]) == design.data.query(name, select=[column])


def test_a_first_dashboard_ships_without_the_columns_that_it_does_not_show(design):
    orders = pd.DataFrame({"day": pd.date_range("2026-01-01", periods=90), "region": list("abc") * 30, "revenue": 5})
    design.bind(orders=orders.assign(**{f"n{number}_id": range(90) for number in range(12)}))
    design.add_dashboard("orders")
    [copy] = design.part(Shipping).plan().copies
    assert copy.columns == ["day", "region", "revenue", *(f"n{number}_id" for number in range(5))]


@pytest.mark.skipif(sys.platform == "win32", reason="Links need a privilege there.")
def test_links_and_large_files_ship_and_a_broken_link_is_named(shop, tmp_path):
    (shop.path / "home.html").symlink_to("index.html")
    (shop.path / "gone.css").symlink_to("nowhere.css")
    with (shop.path / "film.mp4").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.warns(UserWarning, match="gone.css was left out"):
        shipped = shop.ship(tmp_path / "app", data=True, check=False) / "design-studio" / shop.slug
    assert (shipped / "home.html").read_text() == PAGE
    assert (shipped / "film.mp4").stat().st_size == MAX_FILE_BYTES + 1
