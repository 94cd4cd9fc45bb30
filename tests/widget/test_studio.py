import threading

import pytest

from design_studio_nb import InvalidInputError, NotFoundError, Studio, Workspace, signals
from design_studio_nb.agent.models import keys
from design_studio_nb.resources import bundle
from design_studio_nb.styles.style import MARKER
from tests.support.scripted_model import say
from tests.support.waiting import eventually


@pytest.fixture
def open_studio(ws):
    opened = []

    def make(**options):
        studio = Studio("shop", workspace=ws.path, **options)
        studio.sent = []
        studio.send = studio.sent.append
        opened.append(studio)
        return studio

    yield make
    for studio in opened:
        studio.close()


def request(studio, op, **args):
    studio._handle_custom_msg({"id": "1", "op": op, "args": args}, [])
    return studio.sent[-1]


def test_calls_that_come_together_are_answered_together_unless_one_is_slow(open_studio, monkeypatch):
    studio, release = open_studio(), threading.Event()
    calls = [{"id": "1", "op": "pages", "args": {}}, {"id": "2", "op": "gallery", "args": {}}]
    monkeypatch.setattr(studio._session, "call", lambda op, _: op == "pages" or release.wait(30))
    studio._handle_custom_msg({"calls": calls}, [])
    assert studio.sent == [{"messages": [{"id": "1", "result": True}, {"id": "2", "started": True}]}]
    release.set()
    eventually(lambda: studio.sent[1:] == [{"id": "2", "result": True}])


def test_traits_can_be_set_and_observed_and_bad_values_change_nothing(open_studio, ws):
    studio, seen = open_studio(), []
    studio.design.pages.create("cart")
    studio.observe(lambda change: seen.append(change.new), ["design", "page", "viewport"])
    studio.page = "cart"
    request(studio, "set_viewport", viewport=[500, 600])
    studio.design = other = ws.create("other")
    assert seen == ["cart", (500, 600), other, "index"]
    with pytest.raises(NotFoundError):
        studio.page = "nope"
    with pytest.raises(InvalidInputError):
        studio.viewport = "watch"
    assert (studio.page, studio.viewport) == ("index", (500, 600))


def test_synced_traits_hold_only_view_state(open_studio):
    studio = open_studio()
    state = {name: value for name, value in studio.get_state().items() if not name.startswith("_")}
    assert state.keys() - {"layout", "tabbable", "tooltip"} == {
        *("slug", "page", "viewport", "revision", "style", "frozen", "stamp")
    }
    assert (state["slug"], state["style"], state["stamp"]) == ("shop", None, studio.design.stamp)
    studio.design.write("css/token.css", f":root {{ {MARKER}: private }}")
    assert studio.style is None
    studio.design.apply_style("swiss")
    studio.design.freeze()
    assert (studio.style, studio.frozen, studio.stamp) == ("swiss", True, studio.design.stamp)
    studio.revision = "r1"
    assert (studio.style, studio.stamp) == (None, state["stamp"])


def test_a_page_sets_view_traits_and_anything_else_is_put_back(open_studio):
    studio, sent = open_studio(access="view"), []
    studio._send = lambda message, buffers=None: sent.append((message["method"], message["state"]))
    studio.set_state({"viewport": [500, 600], "page": "nope", "frozen": True, "design": None, "slug": "other"})
    kept = {"page": "index", "frozen": False, "slug": "shop"}
    assert sent == [("echo_update", {"viewport": (500, 600), **kept}), ("update", kept)]
    assert studio.design.slug == "shop"


def test_a_design_of_another_workspace_moves_the_studio_there(open_studio, tmp_path_factory):
    studio, other = open_studio(), Workspace(tmp_path_factory.mktemp("other")).create("shop")
    studio.design = other
    assert (studio.design.path, studio.workspace.path) == (other.path, other.workspace.path)


def test_an_observer_that_raises_is_heard_and_leaves_no_trait_stale(open_studio, ws):
    studio, slugs = open_studio(), []
    studio._displayed = True
    studio.observe(lambda _: 1 / 0, ["design", "viewport"])
    studio.observe(lambda change: slugs.append(change.new), "slug")
    with pytest.raises(ZeroDivisionError):
        studio.design = ws.create("other")
    assert (slugs, studio.stamp) == (["other"], ws["other"].stamp)
    studio.set_state({"viewport": "phone"})
    assert studio.viewport == "phone"
    assert "viewport failed. ZeroDivisionError" in studio.sent[-1]["event"]["message"]


def test_an_observer_may_wait_for_a_turn_and_nothing_that_blocks_runs_under_a_lock(open_studio, ws, model, monkeypatch):
    held, summaries = {"listener": set(), "keyring": set()}, []

    def noting(kind, function):
        return lambda *arguments: held[kind].add(signals._thread.locks_held) or function(*arguments)

    monkeypatch.setattr(signals.Signal, "_deliver", noting("listener", signals.Signal._deliver))
    monkeypatch.setattr(keys, "find", noting("keyring", keys.find))
    model.play(say("Done."))
    studio = open_studio()
    studio.observe(lambda change: summaries.append(change.new.ask("Look").wait(20).summary), "design")
    studio.design = ws.create("other")
    request(studio, "hello")
    assert (summaries, held) == (["Done."], {"listener": {0}, "keyring": {0}})


def test_a_failure_is_a_reply_and_access_is_enforced(open_studio):
    viewer = open_studio(access="view")
    assert request(viewer, "write", path="a.txt", content="x")["error"]["type"] == "AccessError"
    assert request(viewer, "nonsense")["error"]["type"] == "NotFoundError"
    assert request(viewer, "read", paht="a")["error"]["type"] == "InvalidInputError"
    assert "a.txt" not in request(viewer, "files")["result"]


def test_a_stale_pick_is_refused(open_studio):
    studio = open_studio()
    pick = {"file": "html/index.html", "hash": studio.design.hash("html/index.html"), "source": 10, "tag": "h1"}
    pick |= {"selector": "h1", "text": "", "styles": {}, "box": {"x": 0, "y": 0, "width": 1, "height": 1}}
    studio.design.edit("html/index.html", "<main>", "<main><hr>")
    assert request(studio, "select", pick=pick)["error"]["type"] == "ConflictError"
    assert studio.selection is None


def test_the_first_bundle_stays_under_200_kb():
    assert len(bundle("studio.js").encode()) <= 200_000
