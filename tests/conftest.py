from pathlib import Path

import pytest

from design_studio_nb import Workspace
from tests.support.app_fixtures import app_project, appium, device  # noqa: F401
from tests.support.environment import foreign_variables, own_variables
from tests.support.kernel import run_cell  # noqa: F401
from tests.support.scripted_model import ScriptedModel
from tests.support.sites import make_site
from tests.support.terminals import own_terminal

BROWSER_TESTS = Path(__file__).parent / "ui"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the tests that use Appium, and put the slow browser tests first, so that the workers finish together."""
    for item in items:
        if "appium" in item.fixturenames:
            item.add_marker(pytest.mark.integration)
    items.sort(key=lambda item: not item.path.is_relative_to(BROWSER_TESTS))


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test gets its own user folder, and none of the machine's keys."""
    folder = tmp_path_factory.mktemp("home")
    for name in foreign_variables():
        monkeypatch.delenv(name)
    for name, value in own_variables(folder).items():
        monkeypatch.setenv(name, value)
    return folder


@pytest.fixture
def ws(tmp_path):
    return Workspace(tmp_path / "project")


@pytest.fixture
def design(ws):
    return ws.create("shop")


@pytest.fixture
def terminal(design, home, monkeypatch):
    with own_terminal(design, home, monkeypatch) as opened:
        yield opened


@pytest.fixture
def extensions():
    from design_studio_nb import extensions

    yield extensions
    for name in {item.name for item in extensions.installed()}:
        extensions.remove(name)


@pytest.fixture
def adopt(ws, tmp_path_factory):
    """Make a design from a dict of paths and contents."""
    return lambda files, slug="site": ws.adopt(make_site(tmp_path_factory.mktemp("site"), files), slug)


@pytest.fixture(scope="session")
def model_server():
    server = ScriptedModel()
    yield server
    server.close()


@pytest.fixture
def model(model_server, monkeypatch):
    for name, value in model_server.environment.items():
        monkeypatch.setenv(name, value)
    yield model_server
    model_server.reset()


@pytest.fixture(scope="session")
def lab(tmp_path_factory, model_server):
    from tests.support.servers import jupyter_lab

    with jupyter_lab(tmp_path_factory.mktemp("lab"), **model_server.environment) as server:
        yield server
