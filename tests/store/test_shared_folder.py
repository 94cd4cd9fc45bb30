"""Two Unix users on one group folder, as on a JupyterHub."""

import os
import subprocess
import sys
import tempfile

import pytest

GROUP = 61000
# The checkout may be unreadable to other users, so everything is imported before the user changes.
AS_USER = """
import os, sys, tempfile
from design_studio_nb import ConflictError, Workspace
with tempfile.TemporaryDirectory() as scratch:
    Workspace(scratch).create("warm").edit("html/index.html", "<h1>", "<h1>é")
os.setgroups([]); os.setgid({group}); os.setuid({user}); os.umask(0o002)
design = Workspace(sys.argv[1]).create("shop", exist_ok=True)
{code}
"""


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="Only root can act as two users.")
def test_two_users_see_each_others_edits_and_overwrite_none():
    def start(user, code):
        script = AS_USER.format(group=GROUP, user=GROUP + user, code=code)
        command, environment = [sys.executable, "-c", script, folder], os.environ | {"HOME": folder}
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)

    def finish(process):
        output = process.communicate()[0]
        assert process.returncode == 0
        return output.strip()

    with tempfile.TemporaryDirectory() as folder:
        os.chown(folder, 0, GROUP)
        os.chmod(folder, 0o2770)
        seen = finish(start(1, "design.write('log.txt', 'END'); print(design.hash('log.txt'))"))
        edits = "for n in range(15): design.edit('log.txt', 'END', f'{os.getuid()}-{n} END')"
        for process in [start(1, edits), start(2, edits)]:
            finish(process)
        stale = f"try: design.write('log.txt', '', {seen!r})\nexcept ConflictError: print(design.read('log.txt'))"
        assert len(set(finish(start(2, stale)).split())) == 31
