import pytest

from tests.support.postgres import Postgres, postgres_server
from tests.support.sales import KINDS_OF_SOURCE


@pytest.fixture(scope="session")
def database():
    with postgres_server() as address:
        yield Postgres(address)


@pytest.fixture
def source_of(request):
    """Makes a source of any kind from an Arrow table."""

    def source_of(kind, table, folder):
        if kind == "database":
            return request.getfixturevalue("database").table(table)
        return KINDS_OF_SOURCE[kind](table, folder)

    return source_of
