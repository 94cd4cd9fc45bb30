import io
import os
import signal
import subprocess
import sys
import textwrap

import psutil
import pytest
from PIL import Image

from design_studio_nb import InvalidInputError, NotFoundError, UnavailableError
from design_studio_nb.checks.browser.process import headless
from tests.support.environment import child_environment
from tests.support.outside_host import outside_host
from tests.support.waiting import eventually

RED, GREEN = (255, 0, 0), (0, 128, 0)


def picture(capture):
    return Image.open(io.BytesIO(capture.png)).convert("RGB")


def test_viewport_full_page_element_and_revision(adopt):
    page = "<!doctype html><body style='margin:0;background:red'><div style='height:2000px'></div>"
    design = adopt({"index.html": page + "<p id=end style='margin:0;width:50px;height:30px;background:green'>"})
    files, steps = design.files(), len(design.history)
    assert picture(design.capture(viewport="phone")).size == (390, 844)
    whole = picture(design.capture(viewport=(500, 400), full_page=True))
    assert (whole.size, whole.getpixel((10, 2010))) == ((500, 2030), GREEN)
    assert picture(design.capture(element=design.element("#end"))).getcolors() == [(1500, GREEN)]
    assert (design.files(), len(design.history)) == (files, steps)
    design.edit("index.html", "background:red", "background:green")
    assert picture(design.capture()).getpixel((5, 5)) == GREEN
    assert picture(design.capture(revision="r1")).getpixel((5, 5)) == RED
    for selector, error in [("nav", NotFoundError), ("p,div", InvalidInputError), ("p[", InvalidInputError)]:
        with pytest.raises(error):
            design.capture(selector=selector)


def test_a_full_page_is_not_caught_in_a_responsive_transition(adopt):
    style = "html{background:red;transition:60s steps(2,start)} @media(min-width:900px){html{background:green}}"
    design = adopt({"index.html": f"<!doctype html><style>{style}</style><div style='height:3000px'>"})
    assert [colour for _, colour in picture(design.capture(full_page=True)).getcolors()] == [GREEN]


def test_it_waits_for_late_content_and_not_for_a_clock(adopt):
    script = """
        localStorage.visits = Number(localStorage.visits ?? 0) + 1;
        (function tick() { setTimeout(tick, 300) })();
        setTimeout(async () => {
            const words = await (await fetch("late.txt")).text();
            setTimeout(() => { document.body.textContent = words + localStorage.visits; document.body.id = "in" }, 200);
        }, 600);
    """
    style = "<style>body{background:red;transition:background 60s} #in{background:green}</style>"
    design = adopt({"index.html": f"<!doctype html>{style}<body><script>{script}</script>", "late.txt": "Visit "})
    for _ in range(2):
        capture = design.capture()
        assert (capture.notes, picture(capture).getpixel((700, 700))) == ([], GREEN)
        assert capture.outline.endswith(": Visit 1")


def test_a_page_stays_in_its_sandbox(adopt):
    with outside_host() as host:
        url = host.url
        script = f"document.body.append(origin); fetch('{url}/a'); setTimeout(() => location = '{url}/b', 50)"
        design = adopt({"index.html": f"<body><img src='{url}/c'><script>{script}</script>"})
        assert design.capture().outline.endswith(": null")
        assert host.reached == []


def test_an_endless_loop_fails_and_the_next_capture_works(adopt, design, monkeypatch):
    looping = adopt({"index.html": "<h1>Hello</h1><script>for (;;) {}</script>"})
    with monkeypatch.context() as patch:
        patch.setenv("DESIGN_STUDIO_CAPTURE_TIMEOUT", "1.5")
        for action in (looping.capture, looping.check):
            with pytest.raises(UnavailableError, match="script that never ends"):
                action()
    assert "Shop" in design.capture().outline


def test_no_browser_is_an_error_and_never_a_pass(design, monkeypatch):
    monkeypatch.setenv("DESIGN_STUDIO_BROWSER", "/no/such/browser")
    for action in (design.capture, design.check):
        with pytest.raises(UnavailableError, match="Install Chrome"):
            action()


def test_the_browser_stops_when_idle(design, monkeypatch):
    monkeypatch.setenv("DESIGN_STUDIO_BROWSER_IDLE", "0.2")
    design.capture()
    eventually(lambda: not headless().running)


@pytest.mark.parametrize("ending", ["exit", "kill"])
def test_it_survives_an_interrupt_and_leaves_no_process(tmp_path, home, ending):
    code = """
        import sys
        from design_studio_nb import Workspace
        design = Workspace(sys.argv[1]).create("shop")
        design.capture()
        try:
            print("warm", flush=True)
            input()
        except KeyboardInterrupt:
            print(design.capture().width, flush=True)
        input()
    """
    command = [sys.executable, "-c", textwrap.dedent(code), str(tmp_path)]
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "start_new_session": True}
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, env=child_environment(home), **options) as kernel:
        assert kernel.stdout.readline() == "warm\n"
        [driver] = psutil.Process(kernel.pid).children()
        browser = driver.children()
        os.killpg(kernel.pid, signal.SIGINT)
        assert kernel.stdout.readline() == "1440\n"
        assert driver.children() == browser != []
        family = [driver, *driver.children(recursive=True)]
        kernel.kill() if ending == "kill" else kernel.communicate("\n", timeout=60)
    eventually(lambda: not any(map(is_alive, family)))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_very_long_page_is_cut_off_with_a_note(adopt):
    capture = adopt({"index.html": "<div style='height:900000px'></div>"}).capture(viewport=(200, 200), full_page=True)
    assert (picture(capture).size, capture.notes) == ((200, 16_000), ["It is cut off at 16,000 px."])


def test_it_waits_for_an_answer_that_the_page_is_still_reading(adopt):
    script = """
        const end = performance.now() + 500;
        const pull = (stream) => new Promise(requestAnimationFrame).then(() =>
            performance.now() < end ? stream.enqueue(new Uint8Array([46])) : stream.close());
        new Response(new ReadableStream({ pull })).text().then(() => document.body.append("Read"));
    """
    assert adopt({"index.html": f"<body><script>{script}</script>"}).capture().outline.endswith("Read")


ANIMATED = """<body style='margin:0;background:red'><canvas id=c width=50 height=50></canvas>
<p id=p style='position:absolute;inset:0 auto auto 50px;margin:0;width:50px;height:50px;background:green;opacity:0'>
<script>
  const start = performance.now(), pen = c.getContext("2d");
  const done = () => Math.min(1, (performance.now() - start) / 500);
  const draw = (share) => { pen.fillStyle = "green"; pen.fillRect(0, 0, 50 * share, 50); return share < 1 };
  const fade = (share) => (p.style.opacity = share) < 1;
  const loop = (step) => requestAnimationFrame(() => step(done()) && loop(step));
"""


@pytest.mark.parametrize(
    ("script", "green_at", "ends"),
    [
        ("loop(draw)", 48, True),
        ("loop(fade)", 75, True),
        ("const timer = setInterval(() => fade(done()) || clearInterval(timer), 13)", 75, True),
        ("draw(1); loop(() => true)", 48, True),
        ("loop((share) => draw(share) || true)", 48, False),
    ],
    ids=["canvas", "style", "interval", "idle loop", "endless"],
)
def test_it_waits_for_an_animation_that_a_script_drives(adopt, script, green_at, ends):
    capture = adopt({"index.html": f"{ANIMATED}{script}</script>"}).capture(viewport=(200, 200))
    assert picture(capture).getpixel((green_at, 25)) == GREEN
    assert capture.notes == ([] if ends else ["The page was still loading or changing when it was captured."])


def test_a_capture_and_a_pdf_say_when_no_font_has_the_chinese_text(design, tmp_path):
    rare = "\U00030010"  # Not even the usual Chinese fonts have it, so the test does not depend on the machine's.
    design.write("html/index.html", f"<meta charset=utf-8><p>Noodles</p><p hidden>{rare}</p>")
    assert design.capture().notes == []
    design.edit("html/index.html", " hidden", "")
    for notes in (design.capture().notes, design.export(tmp_path / "menu.pdf").notes):
        assert ["shows as boxes" in note for note in notes] == [True]
