"""Debian's PostgreSQL on loopback, with a password, for the tests of database sources."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.programs import program
from tests.support.sales import KINDS_OF_SOURCE

USER, PASSWORD = "canary_user", "canary-password-8231"
EVERY_KIND = [*KINDS_OF_SOURCE, pytest.param("database", marks=pytest.mark.integration)]


@contextmanager
def postgres_server():
    """Gives the keywords that connect to it. Its text sorts as in English, and its clock is not on UTC."""
    tools = Path(program(*map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))), "initdb")).parent
    owner = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "password").write_text(PASSWORD)
        if owner:
            shutil.chown(folder, owner)
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]

        def run(tool, *arguments):
            subprocess.run([tools / tool, "-D", "data", *arguments], cwd=folder, user=owner, check=True)

        language = ["--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en"]
        run("initdb", "-U", USER, "--pwfile=password", "--auth=scram-sha-256", "--no-sync", *language)
        options = f"-h 127.0.0.1 -p {port} -k '' -c fsync=off -c timezone=Asia/Tokyo -c datestyle=German"
        run("pg_ctl", "start", "--wait", "--log=log", "-o", options)
        try:
            yield {"host": "127.0.0.1", "port": port, "user": USER, "password": PASSWORD, "database": "postgres"}
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


class Postgres:
    def __init__(self, address):
        import ibis

        self.address, self.ibis = address, ibis.postgres.connect(**address)

    def execute(self, sql):
        self.ibis.con.execute(sql)

    def table(self, rows, name="t"):
        """Stores an Arrow table as it is, with NaN apart from NULL."""
        import ibis

        self.execute(f'drop table if exists "{name}"')
        self.ibis.create_table(name, schema=ibis.Schema.from_pyarrow(rows.schema))
        with self.ibis.con.cursor() as cursor, cursor.copy(f'COPY "{name}" FROM STDIN') as copy:
            for row in rows.to_pylist():
                copy.write_row(list(row.values()))
        return self.ibis.table(name)

    def slow_table(self):
        self.execute("create or replace view slow as select length(pg_sleep(60)::text) as n")
        return self.ibis.table("slow")
