"""One damaged design blocks no other, and `doctor` repairs a broken history."""

import json

import pytest

from design_studio_nb import StorageError, Studio
from design_studio_nb.cli import doctor


@pytest.fixture
def examine(ws, capsys, monkeypatch):
    monkeypatch.setattr(doctor, "_browser", lambda: doctor.Check("browser", "ok", "Not looked for."))

    def run():
        doctor.report(ws, as_json=True)
        checks = json.loads(capsys.readouterr().out)
        return {check["name"]: check["detail"] for check in checks if check["name"].startswith("design ")}

    return run


@pytest.mark.parametrize("content", [b"1" * 40 + b"\n", b"", b"noise"])
def test_a_broken_ref_blocks_no_other_design_and_is_repaired(ws, design, examine, content):
    ws.create("old").write("a.txt", "a secret")
    ws.delete("old")
    for text in ("one", "two"):
        design.write("a.txt", text)
    repository, secret = design.folder.repository, design.folder.repository.store(b"a secret")
    repository.packs.pack()
    (repository.path / design.folder.journal.ref).write_bytes(content)
    design.path.rename(ws.root / "store")
    (ws.root / "store/a.txt").write_text("three")

    ws.create("other").write("a.txt", "x")
    ws.purge("old")
    assert ([each.slug for each in ws], secret in repository.git) == (["other", "store"], False)
    with pytest.raises(StorageError, match="doctor"):
        ws["store"].write("a.txt", "four")
    assert "runs to r3" in examine()["design store"]
    assert [ws["store"].read("a.txt", f"r{number}") for number in (2, 3, 4)] == ["one", "two", "three"]
    assert examine() == {}


def test_a_history_of_which_nothing_survives_starts_again(design, examine):
    commit = design.folder.head().commit
    (design.folder.repository.path / design.folder.journal.ref).write_text("1" * 40)
    (design.folder.repository.path / "objects" / commit[:2] / commit[2:]).unlink()
    assert "None of it survives" in examine()["design shop"]
    assert design.write("a.txt", "x").id == "r2"


def test_conflict_markers_in_one_record_block_no_other_design(ws, design, examine, caplog):
    design.write("a.txt", "kept")
    ws.create("other").fork("Night")
    record = design.path / "_studio/design.json"
    sound = record.read_text()
    record.write_text(f"<<<<<<< HEAD\n{sound}=======\n{sound}>>>>>>> theirs\n")
    ws.delete("other")
    ws.purge("other")
    assert [each.slug for each in ws] == ["other-night"]
    assert "design.json is damaged" in caplog.text
    design.path.touch()
    studio = Studio(workspace=ws.path)
    assert studio.design.slug == "other-night"
    studio.close()
    assert "design.json is damaged" in examine()["design shop"]
    record.write_text(sound)
    assert ws["shop"].read("a.txt", "r2") == "kept"
