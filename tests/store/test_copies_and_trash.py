"""Each design keeps its own history, whatever is renamed, copied, deleted or made in its place."""

import shutil

import pytest

from design_studio_nb import ConflictError, NotFoundError, Workspace


def assert_apart(original, copy):
    original.write("a.txt", "original")
    copy.write("a.txt", "copy")
    original.write("a.txt", "original again")
    original.history.undo()
    assert (original.read("a.txt"), len(copy.history)) == ("original", 2)


@pytest.mark.parametrize("opened", [True, False])
@pytest.mark.parametrize("name", ["store-v2", "a"])
def test_a_copy_of_a_renamed_design_starts_its_own_history(ws, design, opened, name):
    design.write("a.txt", "before")
    store = design.path.rename(ws.root / "store")
    if opened:
        ws["store"]
    shutil.copytree(store, ws.root / name)
    copy = ws[name]
    assert_apart(ws["store"], copy)
    assert (ws["store"].id, ws["store"].read("a.txt", "r2")) == (design.id, "before")


def test_a_copy_under_the_old_name_is_not_the_design_that_was_open(ws, design):
    store = ws[design.path.rename(ws.root / "store").name]
    shutil.copytree(store.path, design.path)
    with pytest.raises(ConflictError, match="replaced"):
        design.write("a.txt", "x")
    assert_apart(store, ws["shop"])


@pytest.mark.parametrize("order", [("shop", "shop-v2"), ("shop-v2", "shop")])
def test_a_clone_that_holds_a_copy_keeps_them_apart(design, tmp_path, order):
    for name in order:
        shutil.copytree(design.path, tmp_path / "clone/design-studio" / name)
    opened = {name: Workspace(tmp_path / "clone")[name] for name in order}
    assert_apart(opened["shop"], opened["shop-v2"])
    assert opened["shop"].id == design.id


def test_a_copy_does_not_take_the_history_of_a_design_in_the_trash(ws, design):
    design.write("a.txt", "before")
    shutil.copytree(design.path, ws.root / "copy")
    ws.delete("shop")
    assert (len(ws["copy"].history), len(ws.undelete("shop").history)) == (1, 2)


def test_every_deleted_namesake_can_be_restored_with_its_history(ws, design):
    design.write("a.txt", "first")
    for text in ("second", "third"):
        ws.delete("shop")
        ws.create("shop").write("a.txt", text)
    with pytest.raises(ConflictError, match="replaced"):
        design.folder.sync()  # A Studio that still shows the first must not record the third in its history.
    _, first = ws.library.find(status="deleted").designs
    restored = [ws.undelete("shop", first.deletion)]
    with pytest.raises(NotFoundError):
        ws.undelete("shop", first.deletion)
    restored += [ws.undelete("shop"), ws["shop"]]
    assert [(each.slug, each.read("a.txt", "r2"), len(each.history)) for each in restored] == [
        ("shop-2", "first", 2),
        ("shop-3", "second", 2),
        ("shop", "third", 2),
    ]
