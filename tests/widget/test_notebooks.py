import json
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell
from nbclient import NotebookClient

from design_studio_nb import AgentError, InvalidInputError
from tests.support.scripted_model import Reply, say

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


@pytest.mark.parametrize("name", ["tour", "api"])
def test_a_notebook_runs_twice_without_a_key_and_saves_no_secret(name, tmp_path):
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
    notebook.cells += [nbformat.v4.new_code_cell(cell.source) for cell in notebook.cells if cell.cell_type == "code"]
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    state = notebook.metadata.widgets["application/vnd.jupyter.widget-state+json"]["state"]
    saved = json.dumps([model["state"] | {"_esm": ""} for model in state.values()])
    assert "AnyModel" in saved
    assert not any(word in saved for word in ("comm-", "index.html", str(tmp_path)))


@pytest.mark.parametrize(("body", "found"), [("<p>Plain</p>", []), ("<h2>Menu</h2>", ["h2 at html/index.html:1"])])
def test_the_tour_runs_on_a_design_without_a_main_heading(design, body, found):
    design.write("html/index.html", body)
    names = {"studio": SimpleNamespace(design=design)}
    [cell] = [cell for cell in nbformat.read(NOTEBOOKS / "tour.ipynb", as_version=4).cells if cell.id == "element"]
    exec(cell.source.rpartition("\n")[0], names)
    assert eval(cell.source.rpartition("\n")[2], names) == found


def test_the_tours_rows_answer_the_flights_example(ws):
    cells = {cell.id: cell.source for cell in nbformat.read(NOTEBOOKS / "tour.ipynb", as_version=4).cells}
    exec(f"{cells['data']}\n{cells['example']}", names := {"studio": SimpleNamespace(workspace=ws)})
    found = ws["flights"].data.query("kpis", select=["flights", "flights_before"], inputs={"day_from": "2026-06-30"})
    days = [str(row["day"]) for row in names["rows"]]
    assert found.rows == [[days.count("2026-06-30"), days.count("2026-06-29")]]


def test_the_cell_magic_applies_a_text_once(ws, model, capsys):
    shell = InteractiveShell()
    shell.run_line_magic("load_ext", "design_studio_nb")
    line = f"shop --workspace '{ws.path}'"
    studio = shell.run_line_magic("studio", line)
    assert shell.run_line_magic("studio", line) is studio
    model.play(Reply(status=400), say("First."), say("Second."))
    with pytest.raises(AgentError):
        shell.run_cell_magic("design", "", "Cost {x} $y\n")
    for options in ("", "", "--again"):
        shell.run_cell_magic("design", options, "Cost {x} $y\n")
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[0] for line in lines] == ["First.", "Already", "Second."]
    assert "Cost {x} $y" in str(model.last_message("user"))
    with pytest.raises(InvalidInputError, match="--agian"):
        shell.run_cell_magic("design", "--agian", "Text")
    studio.close()
