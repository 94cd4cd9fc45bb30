import json

import pytest

from design_studio_nb import InvalidInputError, NotFoundError, Studio
from design_studio_nb.resources import bundle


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


def test_no_synced_trait_holds_design_data_or_access(open_studio):
    state = open_studio().get_state()
    assert "shop" not in json.dumps({name: value for name, value in state.items() if name != "_esm"})
    assert not {"access", "design", "selection"} & state.keys()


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
