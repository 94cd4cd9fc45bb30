import pytest

from design_studio_nb import Workspace
from tests.support.browser import Notebook, chromium


@pytest.fixture(scope="module")
def browser():
    """Per module, because Playwright keeps an event loop running on the main thread while it is open."""
    with chromium() as launched:
        yield launched


@pytest.fixture
def notebook(browser, lab):
    opened = Notebook(browser.new_context(viewport={"width": 1400, "height": 1000}).new_page(), lab)
    opened.page.set_default_timeout(30_000)
    yield opened
    opened.close()


@pytest.fixture
def ws(notebook):
    """The notebook's workspace. The test process is a second process on it."""
    return Workspace(notebook.folder)
