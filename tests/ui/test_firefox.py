"""The main job in Firefox. Selenium drives it, because Playwright cannot drive a stock build."""

import nbformat
import pytest
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from design_studio_nb import Workspace
from tests.support.browser import save_screenshot
from tests.support.programs import program
from tests.support.scripted_model import call, calls, say
from tests.support.servers import jupyter_lab
from tests.ui.test_main_job import PAGE

pytestmark = pytest.mark.integration

IN_STUDIO = """return [...document.querySelectorAll(".jp-OutputArea-output *")]
  .flatMap((host) => host.shadowRoot?.querySelector(arguments[0]) ?? [])[0]"""
FRAME = 'iframe[title="Design preview"]'


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def until(self, condition):
        def from_the_top(driver):
            driver.switch_to.default_content()
            return condition()

        return WebDriverWait(self.driver, 90, 0.1, [WebDriverException]).until(from_the_top)

    def find(self, selector):
        return self.until(lambda: self.driver.execute_script(IN_STUDIO, selector))

    def in_preview(self, script):
        """Wait until a script gives something true in the mockup."""

        def run():
            self.driver.switch_to.frame(self.driver.execute_script(IN_STUDIO, FRAME))
            self.driver.switch_to.frame(0)
            return self.driver.execute_script(f"return {script}")

        return self.until(run)

    def shows(self, heading):
        self.in_preview(f"document.querySelector('h1')?.textContent == '{heading}'")

    def point_at(self, selector):
        x, y = self.in_preview(
            f"(box => [box.x + 20, box.y + 10].map(side => side / innerWidth))"
            f"(document.querySelector('{selector}').getBoundingClientRect())"
        )
        frame = self.find(FRAME)
        box = self.driver.execute_script("return arguments[0].getBoundingClientRect().toJSON()", frame)
        actions = ActionChains(self.driver)
        actions.w3c_actions.pointer_action.move_to_location(box["x"] + x * box["width"], box["y"] + y * box["width"])
        actions.click().perform()


@pytest.fixture
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.page_load_strategy = "none"  # A page that is being written does not finish loading.
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        driver.set_window_size(1500, 1100)
        yield Firefox(driver)
        save_screenshot("firefox", driver.get_screenshot_as_png)


@pytest.fixture
def lab(tmp_path, model, user):
    with jupyter_lab(tmp_path, f"/user/{user}/", **model.environment) as server:
        yield server


@pytest.mark.parametrize(("user", "loader"), [("ada%40example.org", "http:"), ("some%20one", "data:")])
def test_describe_watch_pick_ask_and_undo(lab, firefox, model, loader):
    folder = lab.root
    cell = nbformat.v4.new_code_cell("from design_studio_nb import Studio\nStudio()")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=kernel), folder / "a.ipynb")
    run = firefox.driver.execute_script
    firefox.driver.get(f"{lab.url}lab/tree/a.ipynb?token={lab.token}")
    firefox.until(lambda: run("return jupyterapp.shell.currentWidget.sessionContext.session.kernel.status == 'idle'"))
    run("jupyterapp.shell.collapseLeft(); jupyterapp.commands.execute('notebook:run-all-cells')")

    writing = calls(call("write_file", path="html/index.html", content=PAGE), hold=0.6)
    edit = calls(call("edit_file", path="html/index.html", old="Book a visit", new="Come and smile"))
    model.play(writing, say("Made."), edit, say("Changed."))
    firefox.find("textarea[aria-label='Describe a screen']").send_keys("A booking page", Keys.ENTER)
    firefox.shows("Book a visit")
    [design] = Workspace(folder)
    assert "Book a visit" not in design.read("html/index.html")
    writing.release.set()
    firefox.until(lambda: design.chat.turns()[0].turn.status == "done")
    assert firefox.in_preview("document.querySelector('footer') && location.protocol") == loader

    firefox.find("button[aria-label='Select']").click()
    firefox.in_preview("getComputedStyle(document.body).cursor == 'crosshair'")
    firefox.point_at("h1")
    field = firefox.find("textarea[aria-label='Describe the change']")
    field.send_keys("Friendlier", Keys.ENTER)
    firefox.shows("Come and smile")
    assert "<h1>Book a visit</h1>" in model.last_message("user", 2)
    firefox.until(lambda: design.chat.turns()[-1].turn.status == "done")
    firefox.find("button[aria-label='Undo']").click()
    firefox.shows("Book a visit")

    run(
        "arguments[0].contentWindow.onsecuritypolicyviolation = () => (window.stopped = true)",
        firefox.find(FRAME),
    )
    firefox.in_preview(f"setTimeout(() => (location.href = '{lab.url}api'))")
    firefox.until(lambda: run("return window.stopped"))
