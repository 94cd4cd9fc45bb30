import base64
import io
import json
import os

import pytest
from PIL import Image

from design_studio_nb import ConflictError, InvalidInputError, NotFoundError, UnavailableError
from design_studio_nb.apps.app import App
from design_studio_nb.apps.targets import link
from design_studio_nb.handoff.coder import process
from design_studio_nb.mcp.tools import Toolbox, input_schema
from design_studio_nb.operations import table
from tests.support.coders import FAULTY_CODER
from tests.support.phone import NAV_CART, PACKAGE, PASSWORD, PAY, SECRET
from tests.support.servers import free_port
from tests.support.waiting import eventually


@pytest.fixture
def phone(design, device, app_project):
    return design.connect_android(device.url, package=PACKAGE, project=app_project)


def test_point_find_the_source_and_drive(phone, device):
    node = phone.element_at(300, 1780)
    assert (node.text, node.bounds) == ("Pay now", (200, 1745, 500, 1815))
    claim = phone.source(node)
    assert (claim.status, claim.origins[0].place.composable) == ("unique", "PayButton")
    assert phone.source(phone.element("title")).origins[0].place.line == 2
    assert phone.source(phone.element("Sencha")).reason == "It is inside tea_0. One place sets tea_0."
    assert {s.name: s.hint is None for s in phone.screens()} == {"CART": True, "HOME": True, "ORDER_HISTORY": False}
    with pytest.raises(NotFoundError, match="NAV_ORDER_HISTORY"):
        phone.go_to("order-history")
    phone.go_to("cart")
    assert (phone.screen().name, device.calls("tap")) == ("CART", [[810, (NAV_CART[1] + NAV_CART[3]) // 2]])
    with pytest.raises(ConflictError, match="no longer on the screen"):
        phone.tap(node)
    phone.type("ünï $& 茶")
    phone.swipe((500, 1500), (500, 400))
    phone.back()
    phone.restart()
    assert device.calls("type") == [{"text": "ünï $& 茶"}]
    assert device.calls("swipe") == [[500, 1500, 500, 400]]
    assert [len(device.calls(name)) for name in ("back", "terminateApp", "activateApp")] == [1, 1, 1]
    device.show("plain")
    assert phone.screen().name == "MainActivity"


def test_a_selection_follows_its_element_or_goes_stale_and_changes_are_outlined(phone, device):
    phone.select(phone.element("Pay now"))
    phone.set_baseline()
    assert phone.changes() == []
    device.show("sale")
    sale, price = phone.changes()
    assert (sale[1] <= 1420 <= sale[3], PAY[1] <= price[1] < price[3] <= PAY[3]) == (True, True)
    assert (phone.selection.stale, phone.selection.node.label) == (False, "Pay less")
    phone.go_to("cart")
    phone.screen()
    assert phone.selection.stale


def test_passwords_are_in_no_tree_picture_capture_request_or_error(phone, device, design, ws):
    device.show("cart")
    saved = phone.capture()
    assert (saved.path, next(iter(design.history)).id) == ("assets/images/app/cart.png", saved.snapshot.id)
    field = Image.open(io.BytesIO(design.read_bytes(saved.path))).crop([side // 2 for side in PASSWORD])
    assert len(field.getcolors()) == 1
    with pytest.raises(UnavailableError) as refused:
        phone.type(f"refuse {SECRET}")
    told = [
        design.read("assets/images/app/cart.json"),
        phone.draft("Wider", phone.element_at(100, 650)).text,
        Toolbox(ws).call("read_app", {"design": "shop"})["result"],
    ]
    assert all('"password": true' in text for text in told[:2])
    assert SECRET not in "".join([*told, str(refused.value)])
    assert phone.capture().path == "assets/images/app/cart-2.png"


def test_pins_go_to_the_coding_agent_in_the_project(phone, design, app_project):
    design.coder.connect(FAULTY_CODER)
    nodes = [phone.element("PAY"), *(node for node in phone.elements() if node.id != "PAY")]
    for node in [*nodes[:8], nodes[0]]:
        phone.pin(node)
    with pytest.raises(InvalidInputError, match="holds 8"):
        phone.pin(nodes[8])
    phone.ask("Make these green").wait(60)
    process.stop_all()
    context, *elements = json.loads((app_project / "built.txt").read_text().split("```json")[1].removesuffix("```"))
    assert (context["screen"], len(elements), phone.pins) == ("HOME", 8, [])
    assert "PayButton.kt:6 in PayButton" in elements[0]["source"]["places"][0]["at"]


def test_it_stays_alive_and_reconnects_until_the_person_disconnects(design, device, monkeypatch):
    monkeypatch.setattr(link, "PING_SECONDS", 0.05)
    phone = design.connect_android(device.url, package=PACKAGE)
    eventually(lambda: device.calls("ping"))
    device.expire()
    eventually(lambda: len(device.calls("session")) == 2)
    assert ["appPackage" in session for session in device.calls("session")] == [True, False]
    assert phone.screen().name == "HOME"
    phone.disconnect()
    for handle in (phone, App(design)):
        with pytest.raises(UnavailableError, match="No app is connected"):
            handle.screen()
    assert (len(device.calls("quit")), phone.saved.android.package) == (2, PACKAGE)


def test_another_process_shares_the_session(phone, design, device):
    other = App(design)
    assert other.element("PAY").bounds == PAY
    other._release()
    assert (len(device.calls("session")), device.calls("quit")) == (1, [])


def test_mcp_reads_and_captures_only_through_the_saved_connection(phone, ws, device):
    tools = Toolbox(ws)
    assert "PayButton.kt:6" in tools.call("read_app", {"design": "shop", "query": "pay"})["result"]
    saved = tools.call("capture_app", {"design": "shop", "name": "../../Home"})["result"]
    assert (saved["path"], base64.b64decode(saved["png"])[1:4]) == ("assets/images/app/home.png", b"PNG")
    assert set(input_schema(table()["read_app"])["properties"]) == {"design", "query"}
    assert {(e.access, *e.via) for name, e in table().items() if name.startswith("app_")} == {("host", "widget")}
    ws.create("other")
    with pytest.raises(UnavailableError, match="No app is connected"):
        tools.call("read_app", {"design": "other"})


def test_each_fault_names_its_cause(design, device, app_project):
    with pytest.raises(UnavailableError, match=r"No Appium server answers.*Start one"):
        design.connect_android(f"http://127.0.0.1:{free_port()}", package=PACKAGE)
    with pytest.raises(UnavailableError, match="need no /wd/hub"):
        design.connect_android(f"{device.url}/wd/hub")
    with pytest.raises(UnavailableError, match=r"no device.*adb devices"):
        design.connect_android(device.url, device="absent")
    for bad in ({"task": "--init-script=x"}, {"package": "a b"}, {"server": device.url.replace("//", "//me:pw@")}):
        with pytest.raises(InvalidInputError, match=f"{next(iter(bad))}: "):
            design.connect_android(**bad)
    assert design.app.saved.active is None
    phone = design.connect_android(device="", project=app_project)
    device.show("broken")
    with pytest.raises(InvalidInputError, match="malformed XML"):
        phone.screen()
    device.show("launcher")
    for refused in (phone.capture, phone.elements, lambda: phone.draft("Change it")):
        with pytest.raises(UnavailableError, match=r"com\.example\.bank is in front"):
            refused()
    with pytest.raises(InvalidInputError, match="off the screen"):
        phone.tap(5000, 1)


def test_build_and_install_works_before_the_app_is_on_the_device(design, device, app_project, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_API_TOKEN", "made-up")
    design.app.configure("android", server=device.url, package=PACKAGE, project=app_project, jdk=tmp_path)
    assert not (app_project / "gradle.json").exists()
    assert "BUILD SUCCESSFUL" in design.app.build().wait(60).log
    ran = json.loads((app_project / "gradle.json").read_text())
    assert ran["argv"] == ["--no-daemon", "--console=plain", ":app:assembleDebug"]
    assert (ran["environment"]["JAVA_HOME"], "JUPYTERHUB_API_TOKEN" in ran["environment"]) == (str(tmp_path), False)
    assert device.calls("installApp")[0]["appPath"].endswith("app-debug.apk")
    assert design.app.screen().name == "HOME"


@pytest.mark.skipif("REAL_ANDROID_PACKAGE" not in os.environ, reason="Opt-in: see docs/reference/apps.md.")
def test_a_real_device(design):
    phone = design.connect_android(os.environ["REAL_APPIUM_SERVER"], package=os.environ["REAL_ANDROID_PACKAGE"])
    try:
        screen = phone.own_screen()
        smallest = screen.nodes[screen.pick_order[0]]
        assert screen.element_at(*smallest.centre) is smallest
        assert phone.capture().path in design.files()
    finally:
        phone.disconnect()
