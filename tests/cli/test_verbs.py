import io
import json

import pytest

from design_studio_nb.cli.main import all_commands, main
from tests.support.scripted_model import call, calls, say


@pytest.fixture
def run(ws, capsys):
    def run(*arguments):
        code = main([*arguments, "--workspace", str(ws.path)])
        output = capsys.readouterr()
        return code, json.loads(output.out) if "--json" in arguments else output.out + output.err

    return run


def test_verbs_act_on_a_design_and_text_stays_text(run, ws, monkeypatch, tmp_path):
    assert run("create", "shop", "--title", "123", "--json")[1]["title"] == "123"
    assert run("write", "a.json", '{"a": 1}')[0] == 0
    assert run("read", "a.json") == (0, '{"a": 1}')
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"\x00\xff\r\n")))
    assert run("write", "a.bin", "-")[0] == 0
    assert ws["shop"].read_bytes("a.bin") == b"\x00\xff\r\n"
    assert [step["id"] for step in run("history", "--limit", "2", "--json")[1]] == ["r3", "r2"]
    assert "Wrote a.bin" in run("history")[1]
    assert run("export", str(tmp_path / "a.zip"), "--json")[1]["size"] == (tmp_path / "a.zip").stat().st_size


def test_each_kind_of_failure_has_its_exit_code(run, design, ws):
    assert run("history", "--limit", "many")[0] == 2
    assert run("read", "absent.css")[0] == 3
    assert run("create", "shop")[0] == 4
    assert run("read", "../other")[0] == 6
    assert run("ask", "Warmer")[0] == 7
    assert run("app", "absent.ipynb")[0] == 3
    ws.create("other")
    code, output = run("files", "--json")
    assert (code, output["error"]["message"]) == (2, "Name a design with --design. Designs: other, shop.")
    for typo in (["fils"], ["files", "--desing", "shop"]):
        with pytest.raises(SystemExit, match="2"):
            run(*typo)


def test_ask_waits_for_the_turn(run, design, model):
    model.play(calls(call("write_file", path="a.txt", content="x")), say("Wrote it."))
    assert run("ask", "Write a file", "--json")[1]["files"] == ["a.txt"]


def test_every_command_says_what_it_does():
    assert [name for name, command in all_commands().items() if not command.help] == []


def test_doctor_gives_the_fix_for_a_problem(run, design, home, monkeypatch):
    code, checks = run("doctor", "--json")
    assert code == 0
    assert {"extension", "browser", "model", "extra voila", "storage"} <= {check["name"] for check in checks}
    monkeypatch.setenv("DESIGN_STUDIO_BROWSER", "no-such-browser")
    monkeypatch.chdir(home)
    (home / "voila.json").write_text('{"VoilaConfiguration": {"file_denylist": []}}')
    code, checks = run("doctor", "--json")
    assert code == 1
    assert [check["name"] for check in checks if check["status"] == "problem" and check["fix"]] == ["voila", "browser"]
