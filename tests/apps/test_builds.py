import subprocess
import sys

import psutil
import pytest

from design_studio_nb import ConflictError, NotFoundError, UnavailableError
from tests.support.phone import PACKAGE
from tests.support.servers import free_port
from tests.support.waiting import eventually


def started(project, name="app.pid"):
    return psutil.Process(int(eventually(lambda: (project / name).exists() and (project / name).read_text(), 60)))


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def app(design, app_project):
    server = f"http://127.0.0.1:{free_port()}"
    design.app.configure("android", server=server, package=PACKAGE, project=app_project, task="hang")
    return design.app


def test_the_log_streams_and_cancel_ends_the_whole_tree(app, app_project):
    build = app.build()
    child = started(app_project)
    eventually(lambda: "compileKotlin" in build.log)
    with pytest.raises(ConflictError):
        app.build()
    build.cancel()
    assert build.wait(30).status == "cancelled"
    eventually(lambda: gone(child))


def test_a_build_that_fails_or_runs_too_long_says_why(app, app_project):
    with pytest.raises(UnavailableError, match=r"stopped after 0\.3 s"):
        app.build(timeout=0.3).wait(30)
    app.configure("android", task="nothing")
    with pytest.raises(UnavailableError, match="Task 'nothing' not found"):
        app.build().wait(30)
    app.configure("android", task=":app:assembleDebug", apk="other.apk")
    with pytest.raises(UnavailableError, match="Correct the APK path"):
        app.build().wait(30)
    (app_project / "gradlew").unlink()
    with pytest.raises(NotFoundError, match="no Gradle wrapper"):
        app.build()


def test_no_child_outlives_a_kernel_that_is_killed(design, app_project):
    code = (
        "import sys; from design_studio_nb import Workspace;"
        "Workspace(sys.argv[1])['shop'].connect_compose(sys.argv[2]).start(); sys.stdin.read()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", code, design.workspace.path, app_project], stdin=subprocess.PIPE
    ) as kernel:
        started(app_project)
        family = psutil.Process(kernel.pid).children(recursive=True)
        kernel.kill()
    assert len(family) >= 5
    eventually(lambda: all(map(gone, family)))
