import pytest

from design_studio_nb.checks.browser.process import WITHOUT_UNUSED_FEATURES
from design_studio_nb.core.preview.grants import REGISTRY_VARIABLE
from tests.support.browser import Notebook, chromium
from tests.support.light_host import LightHost, LightPage


@pytest.fixture(scope="package")
def browser():
    """One per worker. It closes after tests/ui, because Playwright occupies the main thread's event loop."""
    with chromium(WITHOUT_UNUSED_FEATURES, "--disable-gpu") as launched:
        yield launched


@pytest.fixture
def notebook(browser, lab):
    """A real JupyterLab. It takes seconds to load, so use it for what depends on Jupyter."""
    opened = Notebook(browser.new_context(viewport={"width": 1400, "height": 1000}).new_page(), lab)
    yield opened
    opened.close()


@pytest.fixture(scope="session")
def light_host():
    host = LightHost()
    yield host
    host.close()


@pytest.fixture
def studio_page(browser, light_host, monkeypatch):
    """The Studio in a light host: `studio_page.show(design)`."""
    monkeypatch.setenv(REGISTRY_VARIABLE, light_host.registry)
    opened = LightPage(browser.new_context(viewport={"width": 1400, "height": 920}).new_page(), light_host)
    yield opened
    opened.close()
