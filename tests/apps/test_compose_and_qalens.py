import os

import psutil
import pytest

from design_studio_nb import AccessError, NotFoundError, UnavailableError
from design_studio_nb.apps.targets import tool_server
from design_studio_nb.mcp.tools import Toolbox
from tests.support.app_servers import recorded
from tests.support.sites import make_site
from tests.support.waiting import eventually


def test_compose_from_start_to_stop(design, ws, app_project):
    app = design.connect_compose(app_project)
    with pytest.raises(UnavailableError, match=r"not running\. Press Start"):
        app.screen()
    app.start()
    eventually(lambda: "compileKotlin" in app.job.log)
    assert (app.screen().name, app.element_at(30, 90).text, app.logs()) == ("Tea desk", "", "Brewing")
    assert app.source(app.element_at(30, 30)).status == "unique"
    app.tap("PAY")
    app.type("Milk", "note")
    app.scroll("note", 120)
    app.resize(800, 500)
    app.reload()
    assert [recorded(app_project, tool) for tool in ("click", "type_text", "scroll", "resize_window")] == [
        [{"nodeId": 5}],
        [{"nodeId": 8, "text": "Milk"}],
        [{"nodeId": node, "deltaX": 0, "deltaY": 120} for node in (8, 7)],
        [{"width": 800, "height": 500}],
    ]
    running = app.job
    assert design.connect_compose(share_screenshots=False).job is running
    assert running.status == "running"
    with pytest.raises(UnavailableError, match="cannot back"):
        app.back()
    with pytest.raises(AccessError, match="the person sees it first"):
        Toolbox(ws).call("capture_app", {"design": "shop"})

    psutil.Process(int((app_project / "server.pid").read_text())).kill()
    (app_project / "broken").touch()
    assert "Txet" in app.screen().warning
    with pytest.raises(UnavailableError, match="reload failed: Unresolved reference"):
        app.reload()
    app.stop()
    eventually(lambda: not psutil.pid_exists(int((app_project / "app.pid").read_text())))


def test_compose_faults_name_their_cause(design, app_project, tmp_path, monkeypatch):
    with pytest.raises(NotFoundError, match="No project is set"):
        design.connect_compose()
    with pytest.raises(NotFoundError, match="no Gradle wrapper"):
        design.connect_compose(tmp_path)
    with pytest.raises(UnavailableError, match="Task 'wrong' not found"):
        design.connect_compose(app_project, mcp_task="wrong")
    make_site(app_project, {"without-get_logs": "", "silent-resize_window": ""})
    app = design.connect_compose(mcp_task="hotMcpServer")
    with pytest.raises(UnavailableError, match=r"no get_logs tool.*1\.2 or newer"):
        app.logs()
    monkeypatch.setattr(tool_server, "CALL_SECONDS", 1)
    with pytest.raises(UnavailableError, match="gave no answer in 1 s"):
        app.resize(10, 10)


def test_qalens_is_off_by_default_and_only_reads(design, app_project):
    make_site(app_project, {"mcp_server.py": "from tests.support.app_servers import qalens\nqalens()", "access": "{}"})
    paths = {"script": app_project / "mcp_server.py", "access_file": app_project / "access", "project": app_project}
    with pytest.raises(AccessError, match="QaLens is off"):
        design.app.connect("qalens", **paths)
    app = design.connect_qalens()
    screen = app.screen()
    node = screen.element_at_pixel(100, 40)
    assert (screen.name, len(screen.nodes), node.text, app.source(node).status) == ("Home", 123, "Pay now", "unique")
    assert screen.element_at(100, 240).password
    with pytest.raises(UnavailableError, match="read-only"):
        app.tap(node)
    (app_project / "no-screenshots").touch()
    assert "Enable masked screenshot" in app.screen().warning
    (app_project / "without-qalens_tree").touch()
    with pytest.raises(UnavailableError, match="no qalens_tree tool"):
        design.connect_qalens()


@pytest.mark.parametrize("kind", ["compose", "qalens"])
def test_a_real_app(design, kind):
    names = {"compose": ["REAL_COMPOSE_PROJECT"], "qalens": ["REAL_QALENS_SCRIPT", "REAL_QALENS_ACCESS_FILE"]}[kind]
    if names[0] not in os.environ:
        pytest.skip("Opt-in: see docs/reference/apps.md.")
    app = getattr(design, f"connect_{kind}")(*(os.environ[name] for name in names))
    try:
        assert app.screen().pick_order
        assert app.capture().path in design.files()
    finally:
        app.disconnect()
