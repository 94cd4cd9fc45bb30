import errno
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from design_studio_nb import AccessError, ConflictError, FrozenError, InvalidInputError, NotFoundError, StorageError
from design_studio_nb.store import limits
from design_studio_nb.store.record import Freeze


@pytest.mark.parametrize(
    "path",
    [
        "../x",
        "a/../../x",
        "/tmp/x",
        "C:\\x",
        "..\\x",
        ".env",
        "a/.git/x",
        "node_modules/x",
        "_studio/pages.json",
        "out/x",
    ],
)
def test_paths_that_leave_the_design_or_are_excluded_are_refused(design, tmp_path, path):
    (design.path / "out").symlink_to(tmp_path)
    with pytest.raises(AccessError):
        design.write(path, "x")
    assert len(design.history) == 1
    assert not (tmp_path / "x").exists()


def test_a_link_to_an_excluded_file_cannot_be_read(design):
    (design.path / ".env").write_text("KEY=1")
    (design.path / "innocent.txt").symlink_to(".env")
    with pytest.raises(AccessError):
        design.read("innocent.txt")
    assert "innocent.txt" not in design.files()


@pytest.mark.parametrize("path", ["", "a\0b", "css", "css/style.css/x"])
def test_a_path_that_cannot_be_a_file_is_refused(design, path):
    stamp = design.stamp
    with pytest.raises(InvalidInputError):
        design.write(path, "x")
    assert design.stamp == stamp


def test_a_missing_file_is_named(design):
    with pytest.raises(NotFoundError, match=r"no file nope\.css"):
        design.edit("nope.css", "a", "b")


def test_a_stale_write_is_refused(design):
    expected = design.hash("js/app.js")
    (design.path / "js/app.js").write_text("theirs")
    with pytest.raises(ConflictError, match="changed since"):
        design.write("js/app.js", "mine", expect=expected)
    design.write("js/app.js", "mine", expect=design.hash("js/app.js"))
    assert design.read("js/app.js", "r2") == "theirs"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_edit_is_literal_and_keeps_encoding_and_line_ends(design, encoding):
    head = "<meta charset=windows-1252>" if encoding == "cp1252" else ""
    design.write("a.html", f"{head}<p>café one\r\ntwo</p>\r\n".encode(encoding))
    design.edit("a.html", "one\ntw", "$& \\1\né")
    assert design.read_bytes("a.html") == f"{head}<p>café $& \\1\r\néo</p>\r\n".encode(encoding)


def test_an_edit_that_is_ambiguous_absent_or_unencodable_changes_nothing(design):
    design.write("a.html", b"<meta charset=latin1>\naaa\n")
    for old, new, reason in [("aa", "b", "lines 2, 2"), ("zz", "b", "not in the file"), ("aaa", "字", "cannot hold")]:
        with pytest.raises(InvalidInputError, match=reason):
            design.edit("a.html", old, new)
    assert len(design.history) == 2


def test_a_full_disk_changes_nothing(design, monkeypatch):
    stamp, synced, real = design.stamp, [], os.fsync

    def fills_up(descriptor):
        synced.append(descriptor)
        if len(synced) == 2:
            raise OSError(errno.ENOSPC, "No space left on device")
        real(descriptor)

    monkeypatch.setattr(os, "fsync", fills_up)
    with pytest.raises(StorageError, match="disk is full"):
        design.save({"js/app.js": b"1", "css/style.css": b"2"}, "Both")
    assert (design.stamp, len(design.history)) == (stamp, 1)
    assert [file.name for file in design.path.glob(".*")] == [".gitattributes"]


def test_limits_refuse_and_leave_larger_outside_files_alone(design, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10_000)
    with pytest.raises(InvalidInputError, match="at most"):
        design.write("big.bin", bytes(10_001))
    monkeypatch.setattr(limits, "MAX_DESIGN_FILES", len(design.files()))
    with pytest.raises(InvalidInputError, match="at most"):
        design.write("more.txt", "x")


def test_a_frozen_design_refuses_writes(design):
    design.update_record(freeze=Freeze(stamp=design.stamp))
    with pytest.raises(FrozenError):
        design.write("a.txt", "x")
    assert design.frozen


def test_threads_do_not_lose_each_others_edits(design):
    design.write("list.txt", "end")
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: design.edit("list.txt", "end", f"{number}\nend"), range(40)))
    assert sorted(map(int, design.read("list.txt").split()[:-1])) == list(range(40))
