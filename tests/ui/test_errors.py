from playwright.sync_api import expect

from design_studio_nb import settings
from tests.support.scripted_model import say


def test_a_broken_saved_connection_is_named_beside_the_form(studio_page, design):
    settings.update_entry("apps", design.settings_key, {"android": {"server": "nowhere"}})
    studio_page.show(design).open_panel("App")
    expect(studio_page.ui.get_by_text("settings.json is not valid (android server")).to_be_visible()
    expect(studio_page.ui.get_by_role("region", name="App").get_by_role("button", name="Connect")).to_be_visible()


def test_a_script_error_names_its_own_line(studio_page, adopt):
    studio_page.show(adopt({"index.html": "<!doctype html>\n<title>Empty</title>\n<script>absent()</script>"}))
    expect(studio_page.ui.get_by_text("index.html:3", exact=True)).to_be_visible()


def test_an_upload_can_be_cancelled_while_the_kernel_is_busy(studio_page, design):
    studio_page.show(design)
    studio_page.page.evaluate(
        "() => { const {send} = model; model.send = it => it.op == 'upload' ? held = it : send(it) }"
    )
    with studio_page.page.expect_file_chooser() as chooser:
        studio_page.command("Add files")
    chooser.value.set_files({"name": "a.css", "mimeType": "text/css", "buffer": b"a {}"})
    studio_page.page.wait_for_function("window.held")
    studio_page.button("Cancel").click()
    expect(studio_page.ui.get_by_role("progressbar")).to_have_count(0)
    studio_page.page.wait_for_function("sent.some(({op}) => op == 'cancel_upload')")
    expect(studio_page.ui.get_by_role("alert")).to_have_count(0)


def test_a_studio_and_a_widget_say_that_their_kernel_was_shut_down(notebook, model):
    model.play(say("An answer that never ends", hold=0.5))
    notebook.open(
        'from design_studio_nb import Studio\nstudio = Studio("shop")\ndisplay(studio, studio.design.widget())'
    )
    expect(notebook.page.locator('iframe[title="Design preview"]')).to_have_count(2, timeout=60_000)
    notebook.python('studio.design.ask("Go").status')
    expect(notebook.button("Cancel")).to_be_visible()
    notebook.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    expect(notebook.page.get_by_text("The kernel stopped or restarted. Your files are safe.")).to_have_count(2)
    expect(notebook.button("Cancel").or_(notebook.ui.get_by_text("Working…"))).to_have_count(0)


CONNECTION = """{
  const listeners = new Set(), changed = {connect: it => listeners.add(it), disconnect: it => listeners.delete(it)};
  window.connection = {
    status: "idle", connectionStatus: "connected", statusChanged: changed, connectionStatusChanged: changed,
    become(state) { Object.assign(this, state); listeners.forEach(it => it()) },
  };
}"""


def test_calls_that_a_restart_cuts_off_are_explained_by_the_banner_alone(studio_page, design):
    studio_page.page.add_init_script(CONNECTION)
    studio_page.show(design)
    with studio_page.cell_running():
        for state in ({"connectionStatus": "connecting"}, {"connectionStatus": "connected"}, {"status": "restarting"}):
            studio_page.page.evaluate("state => connection.become(state)", state)
        expect(studio_page.ui.get_by_text("The kernel stopped or restarted. Your files are safe.")).to_be_visible()
    studio_page.page.evaluate("new Promise(done => setTimeout(done))")
    assert studio_page.errors == []
