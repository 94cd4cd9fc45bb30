import pytest

from design_studio_nb.core.preview.grants import REGISTRY_VARIABLE
from tests.support.browser import Notebook, chromium
from tests.support.light_host import LightHost, LightPage


@pytest.fixture(scope="module")
def browser():
    """Per module, because Playwright keeps an event loop running on the main thread while it is open."""
    with chromium() as launched:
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
