"""An IPython shell in the test's process, whose variables a Studio sees as its kernel's."""

import builtins
import sys

import pytest
from traitlets.config import Config


@pytest.fixture
def run_cell(monkeypatch, tmp_path):
    """Runs a cell. `run_cell.names` are the variables. The shell is no singleton, so other tests see none."""
    import IPython

    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    before = set(vars(builtins))
    shell = IPython.InteractiveShell(config=Config(HistoryManager={"enabled": False}), ipython_dir=str(tmp_path))
    monkeypatch.setattr(IPython, "get_ipython", lambda: shell)

    def run(code):
        shell.run_cell(code).raise_error()

    run.names = shell.user_ns
    yield run
    shell.user_ns.clear()
    for name in set(vars(builtins)) - before:
        delattr(builtins, name)
