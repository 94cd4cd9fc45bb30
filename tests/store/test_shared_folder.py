"""Two Unix users on one group folder, as on a JupyterHub."""

import os
import subprocess
import sys
import tempfile

import pytest

from design_studio_nb import Workspace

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


READER = """
import os, sys, tempfile
from design_studio_nb import StorageError, Studio, Workspace
def look(folder, scratch):
    studio = Studio("shop", workspace=folder)
    assert studio.page == "index" and studio._session._sent.trouble is None
    studio.design.export(f"{scratch}/a.zip")
    studio.close()
    return studio.design
with tempfile.TemporaryDirectory() as scratch:
    look(scratch, scratch)
os.setgroups([]); os.setgid(61001); os.setuid(61001)
with tempfile.TemporaryDirectory() as scratch:
    os.environ["DESIGN_STUDIO_HOME"] = scratch
    design = look(sys.argv[1], scratch)
    for write in (lambda: design.write("a.txt", "x"), lambda: design.set_title("B"), lambda: design.fork("B")):
        try: write()
        except StorageError as error: print(error)
"""


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="Only root can act as another user.")
def test_a_user_who_may_only_read_can_look_and_export_and_is_told_why_a_write_fails():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        Workspace(folder).create("shop")
        command = [sys.executable, "-c", READER, folder]
        printed = subprocess.check_output(command, env=os.environ | {"HOME": folder}, text=True)
    assert printed.count("Permission was denied") == 3
