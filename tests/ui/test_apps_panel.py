import threading

import pytest
from playwright.sync_api import expect

from design_studio_nb import UnavailableError
from design_studio_nb.apps import control
from design_studio_nb.handoff.coder import process
from tests.support.coders import FAULTY_CODER
from tests.support.fake_target import fake_targets
from tests.support.phone import PACKAGE, PAY, WIDE_PAY


class Mirror:
    def __init__(self, studio_page, size=(1080, 2160)):
        self.studio_page, self.size = studio_page, size
        self.image = studio_page.ui.locator(".app-mirror img")
        self.selected = studio_page.ui.get_by_role("region", name="Selected app element")

    def at(self, x, y):
        box = self.image.bounding_box()
        return box["x"] + box["width"] * x / self.size[0], box["y"] + box["height"] * y / self.size[1]

    def click(self, x, y):
        self.studio_page.page.mouse.click(*self.at(x, y))

    def outlines(self, look, bounds):
        box = self.studio_page.ui.locator(f".app-box-{look}").bounding_box()
        corners = (box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"])
        return corners == pytest.approx((*self.at(*bounds[:2]), *self.at(*bounds[2:])), abs=1.5)


def test_connect_hover_select_tap_rotate_recover_and_capture(studio_page, design, device, app_project):
    ui, mirror = studio_page.show(design).ui, Mirror(studio_page)
    studio_page.open_panel("App")
    ui.get_by_label("Appium server").fill(device.url)
    ui.get_by_role("region", name="App", exact=True).get_by_role("button", name="Connect").click()
    expect(ui.get_by_text("The package is missing")).to_be_visible()
    assert studio_page.looks("app-connect") == []
    ui.get_by_label("Package").fill(PACKAGE)
    ui.get_by_label("Project root").fill(str(app_project))
    ui.get_by_label("Package").press("Enter")
    expect(mirror.image).to_be_visible()

    studio_page.page.mouse.move(*mirror.at(900, 1780))
    studio_page.eventually(lambda: mirror.outlines("hover", PAY))
    mirror.click(900, 1780)
    for fact in ("id: PAY", "60, 1700, 1020, 1860", "Unique", "PayButton.kt:6"):
        expect(mirror.selected).to_contain_text(fact)
    assert studio_page.looks("app-selected") == []

    studio_page.button("Tap").click()
    mirror.click(800, 2080)
    expect(studio_page.button("CART")).to_have_attribute("aria-pressed", "true")
    expect(mirror.selected).to_contain_text("Stale")
    studio_page.button("ORDER_HISTORY").click()
    expect(ui.get_by_text('Modifier.testTag("NAV_ORDER_HISTORY")')).to_be_visible()
    studio_page.button("HOME").click()
    expect(mirror.selected).not_to_contain_text("Stale")
    studio_page.page.mouse.move(*mirror.at(500, 1500))
    studio_page.page.mouse.down()
    studio_page.page.mouse.move(*mirror.at(500, 500))
    studio_page.page.mouse.up()
    assert studio_page.eventually(lambda: device.calls("swipe")) == [pytest.approx([500, 1500, 500, 500], abs=6)]

    device.show("wide")
    mirror.size = (2160, 1080)
    expect(mirror.selected).to_contain_text("1300, 700, 2100, 860")
    studio_page.page.mouse.move(*mirror.at(2000, 780))
    studio_page.eventually(lambda: mirror.outlines("hover", WIDE_PAY) and mirror.outlines("selected", WIDE_PAY))

    device.stop()
    try:
        expect(ui.get_by_text("No Appium server answers")).to_be_visible()
        studio_page.screenshot("app-lost")
    finally:
        device.start()
    expect(ui.get_by_text("Live", exact=True)).to_be_visible()
    studio_page.button("Capture the app").click()
    expect(ui.get_by_text("Saved as assets/images/app/home.png")).to_be_visible()
    assert design.read_bytes("assets/images/app/home.png").startswith(b"\x89PNG")
    assert studio_page.errors == []


def test_pin_review_compare_build_and_pause(studio_page, design, device, app_project):
    design.coder.connect(FAULTY_CODER)
    design.connect_android(device.url, PACKAGE, project=app_project, task="hang")
    studio_page.page.clock.install()
    ui = studio_page.show(design).ui
    studio_page.open_panel("App")
    for query in ("pay now", "<b>"):
        ui.get_by_role("searchbox", name="Search the app's elements").fill(query)
        expect(ui.get_by_role("treeitem")).to_have_count(1)
        ui.get_by_role("treeitem").press("Shift+Enter")
    expect(ui.get_by_text("2 of 8 pinned")).to_be_visible()
    studio_page.button("Outline changes from this frame").click()
    expect(ui.get_by_text("0 changed")).to_be_visible()
    device.show("sale")
    expect(ui.locator(".app-box-changed")).to_have_count(2)
    studio_page.command("Show the design beside the app")
    beside = ui.get_by_role("region", name="Design", exact=True).frame_locator("iframe").frame_locator("iframe")
    expect(beside.locator("h1")).to_have_text("Shop")
    assert studio_page.looks("app-beside") == []

    ui.get_by_role("textbox", name="Describe the change to the app").fill("Make these green")
    studio_page.button("Review").click()
    expect(ui.get_by_role("dialog")).to_contain_text("Oolong <b>")
    studio_page.screenshot("app-review")
    assert design.chat.turns(1) == []
    ui.get_by_role("dialog").get_by_role("button", name="Send").click()
    expect(ui.get_by_text("Your coding agent finished")).to_be_visible(timeout=60_000)
    process.stop_all()
    assert "PayButton.kt:6" in (app_project / "built.txt").read_text()

    studio_page.command("Build and install")
    expect(ui.get_by_role("region", name="Gradle log")).to_contain_text("compileKotlin")
    studio_page.screenshot("app-build")
    studio_page.button("Cancel").click()
    expect(ui.get_by_text("Gradle was stopped")).to_be_visible()

    studio_page.button("App").click()
    expect(ui.locator(".app-stage")).to_have_count(0)
    polls = studio_page.page.evaluate(POLLS)
    studio_page.page.clock.run_for(10_000)
    assert studio_page.page.evaluate(POLLS) == polls
    studio_page.open_panel("App")
    studio_page.eventually(lambda: studio_page.page.evaluate(POLLS) > polls)
    expect(ui.get_by_text("Live", exact=True)).to_be_visible()
    assert len(device.calls("session")) == 1


POLLS = "sent.filter(({op}) => op == 'app_poll').length"


def test_the_panel_says_what_is_happening(studio_page, design, app_project, monkeypatch):
    targets = fake_targets(monkeypatch)
    design.connect_android(package=PACKAGE, project=app_project)
    ui, mirror, target = studio_page.show(design).ui, Mirror(studio_page), targets[0]
    studio_page.open_panel("App")
    ui.get_by_role("treeitem", name="Pay now").click()
    expect(mirror.selected).to_contain_text("PayButton.kt:6")
    source = next(app_project.rglob("PayButton.kt"))
    source.write_text("\n" + source.read_text())
    expect(mirror.selected).to_contain_text("PayButton.kt:7")

    ui.get_by_role("textbox", name="Describe the change to the app").fill("Greener")
    studio_page.button("Review").click()
    expect(ui.get_by_role("dialog")).to_contain_text("the Studio's own agent gets this")
    studio_page.page.keyboard.press("Escape")

    reloaded = threading.Event()
    with monkeypatch.context() as patch:
        patch.setattr(target, "act", lambda action: action and reloaded.wait(60))
        studio_page.button("Reload the app").click()
        expect(ui.get_by_text("Reloading…")).to_be_visible()
        studio_page.screenshot("app-reloading")
        reloaded.set()

    monkeypatch.setattr(control, "STALL_SECONDS", 1)
    target.answers.clear()
    expect(ui.get_by_text("Fake has not answered")).to_be_visible()
    expect(ui.get_by_text("Live", exact=True)).to_have_count(0)
    target.error = UnavailableError("The device is full.")
    target.answers.set()
    studio_page.command("Build and install")
    expect(ui.get_by_text("Built, but the install failed")).to_be_visible()
    studio_page.screenshot("app-install-failed")


def test_compose_has_an_honest_empty_state_and_then_starts(studio_page, design, app_project, tmp_path):
    ui = studio_page.show(design).ui
    studio_page.open_panel("App")
    ui.get_by_role("group", name="Kind of app").get_by_role("button", name="Desktop").click()
    for folder, shown in ((tmp_path, "has no Gradle wrapper"), (app_project, "The app is not running")):
        ui.get_by_label("Project root").fill(str(folder))
        ui.get_by_label("Project root").press("Enter")
        expect(ui.get_by_text(shown)).to_be_visible()
    studio_page.button("Start").click()
    ui.get_by_role("treeitem", name="note").click()
    expect(Mirror(studio_page).selected).to_contain_text("test tag: note")
    studio_page.button("Type text").click()
    ui.get_by_role("dialog").get_by_label("Text", exact=True).fill("Milk")
    studio_page.page.keyboard.press("Enter")
    expect(ui.get_by_role("dialog")).to_have_count(0)
    assert '{"nodeId": 8, "text": "Milk"}' in (app_project / "calls").read_text()
    studio_page.screenshot("app-compose")
    studio_page.command("Routes and colour tokens")
    expect(ui.get_by_role("dialog")).to_contain_text("Leaf #2f6f4f")
    studio_page.screenshot("app-index")
