"""Fixtures for the tests of running apps."""

import pytest

from tests.support.phone import Phone, make_project


@pytest.fixture(scope="session")
def appium(tmp_path_factory):
    server = Phone(tmp_path_factory.mktemp("phone"))
    server.start()
    yield server
    server.stop()


@pytest.fixture
def app_project(tmp_path, design):
    yield make_project(tmp_path / "tea app")
    design.app.disconnect()


@pytest.fixture
def device(appium, app_project):
    appium.reset()
    return appium
