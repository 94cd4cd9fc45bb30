"""A direct edit against Vite's HTML reload, and the review of a 2 MB file against `git diff`."""

import statistics
import subprocess
import time
from functools import partial

from benchmarks import sites
from benchmarks.live_edits import PROBE, WINDOW, timed_save
from benchmarks.report import milliseconds, report, scratch, side_by_side
from design_studio_nb import Workspace
from design_studio_nb.store.steps import step
from tests.support.browser import Notebook, chromium
from tests.support.servers import free_port, jupyter_lab, running
from tests.support.sites import MODULES, make_site

ROUNDS = 12
FRAME_MS = 1000 / 60
TYPE = """(field, value) => {
  const start = Date.now();
  field.value = value;
  field.dispatchEvent(new Event("input", {bubbles: true}));
  return start;
}"""
ENTER = """field => {
  const start = Date.now();
  field.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}));
  return start;
}"""


def direct_edit(notebook, file, shown, number):
    """Returns the time from Enter until the file is replaced, and adds that from typing until a frame to `shown`."""
    value = f"Edit {number}"
    notebook.ui.press("F2")
    field = notebook.ui.get_by_role("textbox", name="Text of the element")
    typed = field.evaluate(TYPE, value)
    time.sleep(0.1)
    shown.append(notebook.eventually(lambda: notebook.in_preview(f"seen[{value!r}]")) + 0.5 - typed)
    entered = field.evaluate(ENTER)
    deadline = time.time() + 10
    while value not in file.read_text() and time.time() < deadline:
        time.sleep(0.05)
    field.wait_for(state="detached")
    return file.stat().st_ctime_ns / 1e6 - entered  # Renaming the staged file into place sets this.


def editing(folder):
    site, port = sites.cards(folder / "site"), free_port()
    url = f"http://127.0.0.1:{port}/"
    vite = ["node", MODULES / "vite/bin/vite.js", "--host", "127.0.0.1", "--port", str(port)]
    with jupyter_lab(folder) as lab, chromium() as browser, running(vite, url, folder / "vite.log", cwd=site):
        context = browser.new_context(viewport=WINDOW)
        context.add_init_script(PROBE)
        notebook = Notebook(context.new_page(), lab)
        design = Workspace(notebook.folder).adopt(site, "site")
        notebook.show('"site"').pick("h1")
        peer = browser.new_page(viewport=WINDOW)
        peer.add_init_script(PROBE)
        peer.goto(url)
        shown = []
        ours = partial(direct_edit, notebook, design.path / "index.html", shown)
        theirs = partial(timed_save, site / "index.html", (site / "index.html").read_text(), peer.evaluate)
        report("Direct edit on disk, against Vite's HTML reload", *side_by_side(ours, theirs, ROUNDS), 0.5)
        report("Direct edit shown, against one frame at 60 Hz", statistics.median(shown[1:]), FRAME_MS, 1)
        notebook.close()


def reviewing(folder):
    lines = [f".rule-{n} {{ margin: {n % 97}px; color: #{n * 7919 % 0xFFFFFF:06x} }}\n" for n in range(45_000)]
    site = make_site(folder / "large", {"index.html": "<p>", "a.css": "".join(lines)})
    design = Workspace(folder / "review").adopt(site, "large")
    git = partial(subprocess.run, cwd=site, check=True, stdout=subprocess.DEVNULL)
    git(["git", "init", "-q"])
    git(["git", "add", "."])
    reverts = []

    def edited(number):
        return "".join(f"/* {number} */\n" if n % 2000 == 100 else line for n, line in enumerate(lines))

    def ours(number):
        design.write("a.css", "".join(lines))
        design.changes.clear()
        with step(author="agent"):
            design.write("a.css", edited(number))
        hunks = []
        listing = milliseconds(lambda: hunks.extend(design.changes))
        reverts.append(milliseconds(hunks[len(hunks) // 2].revert))
        return listing

    def theirs(number):
        (site / "a.css").write_text(edited(number))
        return milliseconds(lambda: git(["git", "diff"]))

    listing, diff = side_by_side(ours, theirs, ROUNDS)
    report("Diff of a 2 MB file, against git diff", listing, diff, 2)
    report("Revert of one hunk in it, against git diff", statistics.median(reverts[1:]), diff, 2)


if __name__ == "__main__":
    with scratch() as temporary:
        reviewing(temporary)
        editing(temporary)
