"""A running app that needs no server."""

import threading

from design_studio_nb import UnavailableError
from design_studio_nb.apps import connection
from design_studio_nb.apps.targets.android_tree import Hierarchy
from design_studio_nb.apps.targets.target import Target
from tests.support.phone import SCREENS, render


class FakeTarget(Target):
    """Clearing `answers` makes it hang. The device `absent` fails to open, and `slow` opens once it is closed."""

    title = server_name = "Fake"
    verbs = ("reload", "restart", "install")

    def __init__(self, given):
        self.device, self.error, self.reads = given.device, None, 0
        self.answers, self.closed = threading.Event(), threading.Event()
        self.answers.set()

    def open(self, launch):
        if self.device == "absent":
            raise UnavailableError("No such device.")
        if self.device == "slow":
            self.closed.wait(60)

    def read(self):
        self.reads += 1
        self.act(None)
        xml, picture, _ = render(SCREENS["home"])
        return Hierarchy(xml).screen(picture)

    def act(self, action):
        self.answers.wait(60)
        if self.error:
            raise self.error
        return ""

    def ping(self):
        pass

    def close(self):
        self.closed.set()


def fake_targets(monkeypatch):
    """Make every connection a fake one. The list grows as they are made."""
    made = []

    def make(given):
        made.append(FakeTarget(given))
        return made[-1]

    monkeypatch.setattr(connection, "_target", make)
    return made
