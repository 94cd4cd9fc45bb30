"""Changing, losing and waiting for a connection, with a target that needs no server."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from design_studio_nb import UnavailableError
from design_studio_nb.apps import control
from design_studio_nb.apps.targets.target import NoAnswerError
from tests.support.fake_target import fake_targets
from tests.support.phone import PACKAGE
from tests.support.waiting import eventually


@pytest.fixture
def targets(monkeypatch):
    return fake_targets(monkeypatch)


@pytest.fixture
def app(design, app_project, targets):
    return design.connect_android(package=PACKAGE, project=app_project)


def test_a_selection_and_its_pins_follow_edits_to_the_source(app, app_project):
    app.select(app.element("Pay now"))
    app.pin(app.element("Sencha"))
    for file in app_project.rglob("*.kt"):
        file.write_text("\n\n" + file.read_text())
    assert [item.claim.origins[0].place.line for item in (app.selection, *app.pins)] == [8, 8]
    assert "It is inside tea_0." in app.draft("Larger").text


def test_an_edit_that_fails_or_is_cancelled_keeps_the_working_connection(app, targets):
    saved = app.saved
    with pytest.raises(UnavailableError, match="No such device"):
        app.connect("android", device="absent")
    with pytest.raises(UnavailableError, match="not found"):
        app.build(task="typo").wait(60)
    with ThreadPoolExecutor() as pool:
        connecting = pool.submit(app.connect, "android", device="slow")
        eventually(lambda: len(targets) == 3)
        app.cancel_connect()
        assert isinstance(connecting.exception(60), UnavailableError)
    assert (app.saved, app.screen().name) == (saved, "HOME")
    assert [target.closed.is_set() for target in targets] == [False, True, True]


def test_only_another_app_starts_clean(app, targets):
    app.select(app.element("PAY"))
    app.pin(app.element("PAY"))
    app.set_baseline()
    build = app.build(task="hang")
    app.connect("android", device="second")
    assert all((app.selection, app.pins, app.baseline, app.job, targets[0].closed.is_set()))
    app.connect("android", package="com.example.other")
    assert (app.selection, app.pins, app.baseline, app.job, app.latest) == (None, [], None, None, None)
    assert build.wait(60).status == "cancelled"


def test_a_server_that_hangs_is_reported_early_and_not_waited_for_twice(app, targets, monkeypatch):
    monkeypatch.setattr(control, "STALL_SECONDS", 0)
    (target,) = targets
    assert app.stall is None
    target.answers.clear()
    with ThreadPoolExecutor() as pool:
        reading = pool.submit(app.screen)
        assert "Fake has not answered" in eventually(lambda: app.stall)
        target.error = NoAnswerError("It timed out.")
        target.answers.set()
        assert reading.exception(60) is target.error
    assert (target.reads, app.connected) == (1, False)


def test_a_reload_shows_and_a_failed_install_is_not_blamed_on_gradle(app, targets):
    (target,) = targets
    target.answers.clear()
    with ThreadPoolExecutor() as pool:
        pool.submit(app.reload)
        eventually(lambda: app.doing == "reload")
        target.answers.set()
    target.error = UnavailableError("The device is full.")
    with pytest.raises(UnavailableError, match="device is full"):
        app.build().wait(60)
    assert (app.doing, app.job.status, app.job.built) == (None, "failed", True)
