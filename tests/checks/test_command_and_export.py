import io

from PIL import Image

from design_studio_nb.cli.main import main


def test_the_check_command_fails_on_a_finding(design, capsys):
    command = ["check", "--viewport", "phone", "--workspace", str(design.workspace.path)]
    assert (main(command), capsys.readouterr().out) == (0, "No findings.\n")
    design.write("js/app.js", "\nmissing()")
    assert main(command) == 1
    assert capsys.readouterr().out.startswith("js/app.js:2: script-error")
    assert main([*command, "--json"]) == 1


def test_a_page_leaves_as_png_and_pdf(adopt, tmp_path, capsysbinary):
    design = adopt({"index.html": "<!doctype html><body style='margin:0;height:1500px'>Hello"})
    assert Image.open(design.export(tmp_path / "page.png").path).size == (1440, 1500)
    pdf = design.export(tmp_path / "page.pdf").path.read_bytes()
    assert (pdf[:5], pdf.count(b"/Type /Page\n")) == (b"%PDF-", 1)
    assert main(["capture", "--viewport", "phone", "--workspace", str(design.workspace.path)]) == 0
    assert Image.open(io.BytesIO(capsysbinary.readouterr().out)).size == (390, 844)


def test_a_pixel_diff_marks_only_what_changed(adopt):
    box = "<div style='position:absolute;left:160px;top:320px;width:32px;height:16px;background:red'>"
    design = adopt({"index.html": box})
    design.edit("index.html", "red", "blue")
    found = design.capture(revision="r1").difference(design.capture())
    assert [vars(region) for region in found.regions] == [{"x": 160, "y": 320, "width": 32, "height": 16}]
    assert found.share == 32 * 16 / (1440 * 900)
