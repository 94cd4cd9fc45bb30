"""The loader for hosts without the preview route, the HTML export that shares it, and `design.widget()`."""

import io
import threading
import zipfile
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PIL import Image, ImageChops
from playwright.sync_api import expect

from design_studio_nb.core.preview import grants
from tests.support.comm_site import FILES, RESULTS
from tests.support.outside_host import outside_host
from tests.support.scripted_model import call, calls, say
from tests.support.sites import CREATIVE, REVEAL, SB_ADMIN

GREEN = "rgb(0, 128, 0)"


@pytest.fixture
def comm(studio_page, monkeypatch):
    monkeypatch.delenv(grants.REGISTRY_VARIABLE)
    return studio_page


def browse(studio_page, frame):
    def inside(script):
        return frame.locator("html").evaluate(f"() => {script}")

    def follow(link):
        """Playwright would repeat a press whose frame is replaced before the key is up."""
        link.evaluate("link => void setTimeout(() => link.click(), 50)")

    expect(frame.locator("h1")).to_have_css("color", GREEN)
    assert studio_page.eventually(lambda: inside("window.results")) == RESULTS
    assert inside("logo.naturalWidth") == 9
    frame.locator("#route").press("Enter")
    studio_page.eventually(lambda: inside("location.hash") == "#/route")
    follow(frame.locator("#next"))
    expect(frame.locator("h1")).to_have_text("Two")
    expect(frame.locator("h1")).to_have_css("color", GREEN)
    assert inside("location.search + location.hash") == "?q=1#end"
    follow(frame.get_by_text("Home"))
    expect(frame.locator("h1")).to_have_text("Kinds")
    studio_page.eventually(lambda: inside("localStorage.visits") == "2")
    follow(frame.locator("#jump"))
    expect(frame.locator("h1")).to_have_text("Two")


def test_every_kind_of_reference_works_through_the_comm(comm, adopt):
    comm.show(adopt(FILES))
    expect(comm.preview.locator("#logo")).to_be_visible()
    assert comm.in_preview("location.protocol") == "data:"
    comm.eventually(lambda: comm.in_preview("window.results"))
    expect(comm.ui.locator(".problems")).to_have_count(0)
    browse(comm, comm.preview)
    comm.eventually(lambda: comm.studio.page == "deep-two")


def test_the_downloads_open_offline(comm, adopt, tmp_path):
    comm.show(adopt(FILES))
    for title, name in (("as a zip", "a.zip"), ("as one HTML file", "a.html")):
        with comm.page.expect_download() as download:
            comm.command(f"Download {title}")
        download.value.save_as(tmp_path / name)
    assert sorted(zipfile.ZipFile(tmp_path / "a.zip").namelist()) == sorted(FILES)
    comm.page.context.set_offline(True)
    comm.page.goto((tmp_path / "a.html").as_uri())
    browse(comm, frame := comm.page.frame_locator("iframe"))
    comm.page.go_back()
    expect(frame.locator("h1")).to_have_text("Kinds")


def test_edits_and_drafts_apply_in_place_and_what_cannot_work_is_said(comm, adopt, model):
    page = "<!doctype html><link rel=stylesheet href=css/a.css><h1>One</h1><p>Text</p>"
    design = adopt({"index.html": page, "css/a.css": "h1{color:red}", "dot.svg": FILES["img/late.svg"]})
    comm.show(design)
    expect(comm.preview.locator("h1")).to_have_css("color", "rgb(255, 0, 0)")
    comm.in_preview("window.marked = true")
    design.write("css/a.css", "h1{color:green;background:url(../dot.svg)}")
    comm.eventually(lambda: "blob:" in comm.in_preview("getComputedStyle(document.querySelector('h1')).background"))
    design.edit("index.html", "Text", "<img src=dot.svg>")
    expect(comm.preview.locator("img")).to_have_js_property("naturalWidth", 9)
    assert comm.in_preview("window.marked")

    faults = "<img src=gone.png><script>history.pushState(0, '', '/cart'); new Worker('w.js')</script>"
    writing = calls(call("write_file", path="index.html", content=page.replace("One", "Draft") * 9 + faults), hold=0.6)
    model.play(calls(call("read_file", path="index.html")), writing, say("Done."))
    design.ask("Rewrite it")
    expect(comm.preview.get_by_text("Draft").first).to_have_css("color", GREEN)
    writing.release.set()
    comm.ui.locator(".problems > button").click()
    for said in ("gone.png", "The address cannot become /cart", "A worker cannot start from w.js"):
        expect(comm.ui.locator(".problems li").filter(has_text=said)).to_be_visible()
    assert comm.looks("comm-problems") == []


def test_a_page_in_the_comm_loader_reaches_no_other_host(comm, adopt):
    with outside_host() as outside:
        page = f'<!doctype html><h1>One</h1><img src="{outside.url}/img"><iframe src="{outside.url}/frame"></iframe>'
        comm.show(adopt({"index.html": page, ".env": "KEY=1"}))
        expect(comm.ui.locator(".problems")).to_contain_text("problem")
        attempt = "fetch(argument).then(response => response.status, () => 'refused')"
        assert [comm.in_preview(attempt, to) for to in (outside.url, "_studio/design.json")] == ["refused", 404]
        other = f"data:text/html,<img src='{outside.url}/data' onerror='document.write(`<h1>Refused</h1>`)'>"
        comm.in_preview("setTimeout(() => location.href = argument)", other)
        expect(comm.preview.locator("h1")).to_have_text("Refused")
        comm.in_preview("setTimeout(() => location.href = argument)", outside.url)
        expect(comm.ui.get_by_text(f"The page links to {outside.url}")).to_be_visible()
        assert outside.reached == []


def test_a_route_that_does_not_answer_gives_way_to_the_comm(studio_page, design):
    studio_page.page.route("**/design-studio/_probe", lambda route: route.fulfill(body="Please log in"))
    studio_page.show(design)
    expect(studio_page.preview.locator("h1")).to_have_text("Shop")
    assert studio_page.in_preview("location.protocol") == "data:"


def test_a_grant_that_has_ended_is_renewed(studio_page, design):
    studio_page.show(design)
    grants.revoke(secret := studio_page.in_preview("location.pathname").split("/")[3])
    studio_page.command("Reload the preview")
    studio_page.eventually(lambda: studio_page.studio._session.secret not in (None, secret))
    expect(studio_page.preview.locator("h1")).to_have_text("Shop")


def test_the_design_widget_follows_its_content(comm, adopt):
    tall = "<!doctype html><body style='margin:0'><div style='height:900px'>One</div>"
    design = adopt({"index.html": tall, "full.html": "<!doctype html><body style='min-height:100vh'><h1>Full</h1>"})
    comm.display(widget := design.widget())
    outer = comm.page.locator('iframe[title="Design preview"]')
    expect(outer).to_have_css("height", "900px")
    design.edit("index.html", "900px", "120px")
    expect(outer).to_have_css("height", "120px")
    widget.page = "full"
    expect(outer).to_have_css("height", "510px")
    comm.page.wait_for_timeout(300)
    assert outer.bounding_box()["height"] == 510


def test_the_design_widget_follows_content_that_changes_as_it_is_resized(comm, adopt):
    shrink = "onresize = () => innerHeight == 700 && (one.style.height = '120px')"
    page = f"<!doctype html><body style='margin:0'><div id=one style='height:900px'></div><script>{shrink}</script>"
    comm.display((design := adopt({"index.html": page})).widget())
    outer = comm.page.locator('iframe[title="Design preview"]')
    expect(outer).to_have_css("height", "900px")
    comm.page.wait_for_timeout(500)  # Its first trial of another height has then passed.
    design.edit("index.html", "900px", "700px")
    expect(outer).to_have_css("height", "120px")


def test_a_page_sized_in_vh_shrinks_again_when_its_widget_widens(comm, adopt):
    cards = "<p style='flex:none;margin:0;width:400px;height:600px'></p>" * 3
    design = adopt(
        {"index.html": f"<!doctype html><body style='margin:0;min-height:100vh;display:flex;flex-wrap:wrap'>{cards}"}
    )
    holder = comm.display(design.widget()).page.locator("#view div")
    for width, height in ((1400, 600), (500, 1800), (900, 1200), (1400, 600)):
        comm.page.set_viewport_size({"width": width, "height": 920})
        expect(holder).to_have_css("height", f"{height}px")
        expect(holder.locator("iframe")).to_have_css("height", f"{height}px")


@contextmanager
def plain_server(folder):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def share_that_differs(first, second):
    images = [Image.open(io.BytesIO(png)).convert("RGB") for png in (first, second)]
    histogram = ImageChops.difference(*images).convert("L").histogram()
    return sum(histogram[16:]) / sum(histogram)


@pytest.mark.parametrize("site", [SB_ADMIN, CREATIVE, REVEAL], ids=["sb-admin", "creative", "reveal"])
def test_both_loaders_and_the_export_match_a_plain_server(
    studio_page, ws, site, tmp_path, monkeypatch, record_property
):
    design, page = ws.adopt(site, "site"), studio_page.page
    page.set_viewport_size({"width": 1200, "height": 800})
    with plain_server(site) as url:
        page.goto(url, wait_until="networkidle")
        wanted = page.screenshot(animations="disabled")
    assert share_that_differs(wanted, page.context.new_page().screenshot()) > 0.05
    page.bring_to_front()

    def compare(name):
        [share] = studio_page.eventually(lambda: (it := share_that_differs(wanted, page.screenshot())) < 0.01 and [it])
        record_property(name, share)

    for loader in ("http", "comm"):
        studio_page.display(design.widget(height=800))
        page.evaluate("view.style.height = '800px'")
        compare(loader)
        studio_page.studio.close()
        monkeypatch.delenv(grants.REGISTRY_VARIABLE, raising=False)
    page.goto(design.export(tmp_path / "site.html").path.as_uri())
    compare("export")


def test_links_in_drawings_and_maps_and_an_empty_one_lead_to_a_page(comm, adopt):
    first = "<!doctype html><h1>One</h1><svg><a id=go href=two.html><text y=20>Two</text></a></svg>"
    second = "<!doctype html><h1>Two</h1><map name=m><area id=go href=three.html></map>"
    third = "<!doctype html><h1>Three</h1><a id=go href=''>Again</a>"
    comm.show(adopt({"index.html": first, "two.html": second, "three.html": third}))
    click = "setTimeout(() => go.dispatchEvent(new MouseEvent('click', {bubbles: true, cancelable: true})), 50)"
    for title in ("Two", "Three", "Three"):
        comm.in_preview(f"(document.querySelector('h1').textContent = 'Left', {click})")
        expect(comm.preview.locator("h1")).to_have_text(title)


def test_a_widget_grows_to_a_page_without_a_doctype(comm, adopt):
    comm.display(adopt({"index.html": '<body style="margin:0"><div style="height:700px"></div>'}).widget())
    expect(comm.page.locator("iframe")).to_have_css("height", "700px")
