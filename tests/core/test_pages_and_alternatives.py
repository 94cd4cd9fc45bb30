import hashlib

import pytest
from PIL import Image

from design_studio_nb import ConflictError, InvalidInputError, NotFoundError, Studio, Workspace
from design_studio_nb.editing.picker.selection import Pick, Selection
from design_studio_nb.source.html import parse_html
from tests.support.scripted_model import call, calls, say


def test_pages_are_renamed_moved_and_deleted_with_their_own_files(design):
    before = design.files()
    page = design.pages.create_named("结账 #2")
    design.pages.rename(page.id, "Café")
    design.pages.move(page.id, 0)
    assert [each.name for each in design.pages] == ["Café", "Home"]
    with pytest.raises(InvalidInputError, match="no position 5"):
        design.pages.move("index", 5)
    design.pages.delete(page.id)
    assert design.files() == before
    with pytest.raises(ConflictError, match="at least one page"):
        design.pages.delete("index")


def test_assets_are_stored_once_and_say_where_they_are_used(design, tmp_path):
    Image.new("RGB", (30, 20)).save(source := tmp_path / "café #1 图.png")
    asset = design.assets.add(source, alt='A "logo"')
    assert (asset.path, asset.mime, asset.width, asset.height) == ("assets/images/café #1 图.png", "image/png", 30, 20)
    assert asset.hash == hashlib.sha256(source.read_bytes()).hexdigest()
    assert design.assets.add(source, name="again.png") == asset
    design.edit("html/index.html", "<main>", "<main>" + design.assets.tag(asset.path))
    assert design.element("img").attributes["alt"] == 'A "logo"'
    with pytest.raises(ConflictError, match=r"used in html/index\.html"):
        design.assets.delete(asset.path)
    stamp = design.stamp
    for name, data in (("cut.png", source.read_bytes()[:50]), ("text.jpg", b"hello"), ("bad.svg", b"<svg")):
        with pytest.raises(InvalidInputError, match=name):
            design.assets.add_bytes(data, name)
    assert design.stamp == stamp
    design.assets.delete(asset.path, force=True)
    assert list(design.assets) == []


def test_a_fork_copies_a_revision_and_titles_are_unique_in_its_family(ws, design):
    first = design.stamp
    design.apply_style("glass")
    dark = design.fork("深色 Édition", revision="r1")
    assert (dark.stamp, len(design.history)) == (first, 2)
    third = dark.fork("Third")
    for clash in (lambda: design.fork("深色 e\u0301dition"), lambda: third.set_title("Shop")):
        with pytest.raises(ConflictError, match="already titled"):
            clash()
    with pytest.raises(InvalidInputError, match="1 to 80"):
        design.fork("x" * 81)
    third.set_title("Last")
    assert (len(third.history), len(ws)) == (1, 3)
    dark.alternatives.pick_winner()
    third.alternatives.pick_winner()
    ws.delete(dark.slug)
    assert list(design.alternatives) == [design, third]
    assert design.alternatives.winner is third
    design.alternatives.pick_winner()
    third.alternatives.pick_winner()
    ws.delete(third.slug)
    assert design.alternatives.winner is None
    assert ws.undelete(third.slug).alternatives.winner.slug == third.slug
    ws.delete(third.slug)
    ws.purge(third.slug)
    assert design.alternatives.winner is None


def test_the_agent_makes_each_direction_an_alternative(design, model):
    steps = [(call("new_alternative", title=t), call("write_file", path=f"{t}.txt", content=t)) for t in "AB"]
    model.play(*(calls(step) for pair in steps for step in pair), say("Two directions."))
    stamp = design.stamp
    run = design.ask("Two directions").wait()
    _, first, second = design.alternatives
    assert design.stamp == stamp
    assert [set(each.files()) - set(design.files()) for each in (first, second)] == [{"A.txt"}, {"B.txt"}]
    assert run.design is second
    first.chat.undo(run.turn.id)
    assert first.stamp == stamp


def test_the_agent_starts_from_the_revision_of_a_pick_and_appends(design, model):
    page = parse_html(design.read_bytes("html/index.html"))
    facts = {
        "tag": "h1",
        "selector": "h1",
        "text": "",
        "styles": {},
        "box": dict.fromkeys(["x", "y", "width", "height"], 1),
    }
    pick = Pick(
        file="html/index.html", hash=design.hash("html/index.html"), source=page.number(page.select("h1")[0]), **facts
    )
    design.write("html/index.html", "<p>Nothing like it")
    edit = call("edit_file", path="html/index.html", old="<h1>Shop", new="<h1>Store")
    model.play(calls(call("start_from", revision="r1")), calls(edit), say("Done."))
    design.ask("Rename it", element=Selection(design, pick, "r1")).wait()
    assert "old revision r1" in model.last_message("user")
    assert (design.element("h1").text, len(design.history)) == ("Store", 3)
    assert design.read("html/index.html", "r2") == "<p>Nothing like it"


def test_the_library_searches_filters_and_reaches_recent_workspaces(ws, design, tmp_path):
    ws.create("tea", title="茶 Room").pages.create("menu")
    ws.create("gone")
    ws.delete("gone")
    design.freeze()
    found = {
        status: [d.slug for d in ws.library.find(status=status).designs] for status in ("draft", "frozen", "deleted")
    }
    assert found == {"draft": ["tea"], "frozen": ["shop"], "deleted": ["gone"]}
    [tea] = ws.library.find("茶 room").designs
    assert (tea.pages, tea.revisions, tea.exported) == (2, 2, None)
    ws["tea"].export(tmp_path / "tea.zip")
    assert ws.library.find("tea").designs[0].exported >= tea.edited - 1
    Studio(design).close()
    studio = Studio(Workspace(tmp_path / "second").create("other"))
    with pytest.raises(NotFoundError, match="not a recent workspace"):
        studio._session.call("library_in", {"workspace": str(tmp_path)})
    studio._session.call("manage_in", {"workspace": str(ws.path), "slug": "tea", "action": "open"})
    assert (studio.design, studio.workspace.path) == (ws["tea"], ws.path)
    studio.close()


def test_ids_and_slugs_keep_their_small_words(ws, adopt):
    design = adopt({"index.html": "<p>", "sign-in.html": "<p>", "a.html": "<p>"})
    design.pages.create_named("On call")
    assert [page.id for page in design.pages] == ["index", "a", "sign-in", "on-call"]
    assert ws.create_titled("Check in").slug == "check-in"
