"""A made-up tea shop app: its screens, its source, and a real Appium server that replays it."""

import json
import os
import shutil
import sys
from contextlib import ExitStack
from pathlib import Path
from xml.etree import ElementTree

import httpx
from PIL import Image, ImageDraw, ImageFont

from tests.support.environment import child_environment
from tests.support.programs import from_npm
from tests.support.servers import free_port, running
from tests.support.sites import make_site

PACKAGE = "com.example.tea"
SECRET = "hunter2-secret"
PAY = (60, 1700, 1020, 1860)
WIDE_PAY = (1300, 700, 2100, 860)
PASSWORD = (60, 600, 1020, 760)
NAV_CART = (540, 2000, 1080, 2160)


def view(bounds, *children, kind="android.view.View", **attributes):
    return {"bounds": bounds, "children": children, "class": kind} | attributes


def label(text, left, top, width=700, **attributes):
    return view((left, top, left + width, top + 70), kind="android.widget.TextView", text=text, **attributes)


def button(text, bounds, tag, **attributes):
    """As Compose reports one: the text is a child that is not clickable."""
    inside = label(text, bounds[0] + 140, bounds[1] + 45, 300)
    return view(bounds, inside, clickable="true", fill="#2f6f4f", **{"resource-id": tag}, **attributes)


def page(tag, *children, size=(1080, 2160)):
    return view(
        (0, 0, *size), view((0, 0, *size), *children, **{"resource-id": tag}), kind="android.widget.FrameLayout"
    )


def _row(number, name):
    top = 360 + number * 220
    return view(
        (60, top, 1020, top + 190), label(name, 110, top + 60), fill="#e6efe6", **{"resource-id": f"tea_{number}"}
    )


_TEAS = [_row(number, name) for number, name in enumerate(["Sencha", "Oolong <b>", "Assam", "Rooibos"])]
_BAR = (button("Home", (0, 2000, 540, 2160), "NAV_HOME", to="home"), button("Cart", NAV_CART, "NAV_CART", to="cart"))
_TITLE = label("Tea shop", 60, 160, **{"resource-id": f"{PACKAGE}:id/title"})
_FIELD = view(PASSWORD, label(SECRET, 90, 640), kind="android.widget.EditText", text=SECRET, password="true")
SCREENS = {
    "home": page("SCREEN_HOME", _TITLE, *_TEAS, button("Pay now", PAY, "PAY"), *_BAR),
    "sale": page("SCREEN_HOME", _TITLE, label("Sale", 60, 1400), *_TEAS, button("Pay less", PAY, "PAY"), *_BAR),
    "wide": page("SCREEN_HOME", _TITLE, button("Pay now", WIDE_PAY, "PAY"), size=(2160, 1080)),
    "cart": page("SCREEN_CART", label("Your cart", 60, 160), _FIELD, *_BAR),
    "plain": page("", label("No tags", 60, 160)),
}


def render(root, package=PACKAGE, scale=0.5):
    """Appium's XML, a picture at another scale, and where taps lead."""
    width, height = root["bounds"][2:]
    picture, links = Image.new("RGB", (width, height), "#fbfaf5"), []
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(56)
    hierarchy = ElementTree.Element("hierarchy", width=str(width), height=str(height))

    def add(parent, item, ink):
        values = {name: value for name, value in item.items() if name not in ("bounds", "children", "fill", "to")}
        element = ElementTree.SubElement(
            parent, item["class"], values, package=package, bounds="[{},{}][{},{}]".format(*item["bounds"])
        )
        if "fill" in item:
            pen.rounded_rectangle(item["bounds"], 24, item["fill"])
        if "to" in item:
            links.append([item["bounds"], item["to"]])
        pen.text(item["bounds"][:2], item.get("text", ""), ink, font)
        for child in item["children"]:
            add(element, child, "white" if "clickable" in item else ink)

    add(hierarchy, root, "#20251f")
    small = picture.resize((round(width * scale), round(height * scale)))
    return ElementTree.tostring(hierarchy, "unicode"), small, links


class Phone:
    def __init__(self, folder):
        self.folder, self.port, self._server = folder, free_port(), ExitStack()
        self.url = f"http://127.0.0.1:{self.port}"
        for name, root in SCREENS.items():
            self.add(name, *render(root))
        self.add("launcher", *render(SCREENS["plain"], "com.example.bank"))
        self.add("broken", "<hierarchy><node", render(SCREENS["plain"])[1])
        # Appium finds the drivers that its home's package.json depends on.
        home = folder / "appium"
        shutil.copytree(Path(__file__).with_name("replay_driver"), home / "node_modules/appium-replay-driver")
        (home / "node_modules/appium").symlink_to(from_npm("appium"))
        (home / "package.json").write_text(json.dumps({"dependencies": {"appium-replay-driver": "1.0.0"}}))
        self.reset()

    def add(self, name, xml, picture, links=()):
        (self.folder / f"{name}.xml").write_text(xml)
        (self.folder / f"{name}.json").write_text(json.dumps(links))
        picture.save(self.folder / f"{name}.png")

    def start(self):
        command = ["node", str(from_npm("appium/index.js")), "--address=127.0.0.1", f"--port={self.port}"]
        variables = {"APPIUM_HOME": str(self.folder / "appium"), "REPLAY_DEVICE": str(self.folder)}
        environment = child_environment(self.folder, **variables)
        self._server.enter_context(running(command, f"{self.url}/status", self.folder / "log", env=environment))

    def stop(self):
        self._server.close()

    def reset(self):
        self.show("home")
        (self.folder / "calls").write_text("")

    def show(self, name):
        (self.folder / "next").write_text(name)
        os.replace(self.folder / "next", self.folder / "current")

    def calls(self, name):
        lines = (self.folder / "calls").read_text().splitlines()
        return [details for call, details in map(json.loads, lines) if call == name]

    def expire(self):
        httpx.delete(f"{self.url}/session/{self.calls('session')[-1]['id']}", trust_env=False).raise_for_status()


_KOTLIN = "app/src/main/kotlin/tea"
SOURCE = {
    f"{_KOTLIN}/Tags.kt": 'package tea\n\nobject Tags { const val PAY = "PAY" }\nval Leaf = Color(0xFF2F6F4F)\n',
    f"{_KOTLIN}/PayButton.kt": """package tea

@Composable
fun PayButton() {
    // Modifier.testTag("PAY") in a comment sets nothing.
    Button(onClick = {}, modifier = Modifier.testTag(Tags.PAY)) { Text("Pay now") }
}
""",
    f"{_KOTLIN}/Home.kt": """package tea

@Composable
fun Home(teas: List<Tea>) {
    Column(Modifier.testTag("SCREEN_HOME")) {
        teas.forEach { tea -> Row(Modifier.testTag("tea_${tea.id}")) { Text(tea.name) } }
        PayButton()
    }
}

@Composable
fun Shop() {
    NavHost(rememberNavController(), "home") {
        composable("home") { Home(teas) }
        composable("cart") { Cart() }
        composable("order-history/{id}") { Orders() }
    }
}
""",
    "app/src/main/res/layout/main.xml": """<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android">
  <TextView android:id="@+id/title" />
</LinearLayout>""",
}


def make_project(folder):
    """Its Gradle wrapper is fake_gradle.py."""
    wrapper = f"#!{sys.executable}\nfrom tests.support.fake_gradle import main\nmain()\n"
    (make_site(folder, SOURCE | {"gradlew": wrapper}) / "gradlew").chmod(0o755)
    return folder
