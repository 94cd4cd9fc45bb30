"""What runs in the kernel of a page of `design-studio app`. Every load of the page has a new kernel."""

import os
import threading
from pathlib import Path
from urllib.parse import parse_qsl

import anywidget
import traitlets

from .studio import Studio

_WORK_THREADS = ("design-studio-turn", "design-studio-workflow")


class PageAddress(anywidget.AnyWidget):
    """Keeps what is open in the browser's address, so that each tab reloads as it was."""

    _esm = """export default { render({ model }) {
      const update = () => {
        const address = new URL(location.href);
        for (const name of ["design", "page"]) {
          if (model.get(name)) address.searchParams.set(name, model.get(name));
          else address.searchParams.delete(name);
        }
        history.replaceState(history.state, "", address);
      };
      model.on("change:design", update);
      model.on("change:page", update);
      update();
    } };"""
    design = traitlets.Unicode(None, allow_none=True).tag(sync=True)
    page = traitlets.Unicode(None, allow_none=True).tag(sync=True)


def show_studio(folder: str) -> None:
    """Fill the window with a Studio on the design and page that the address names, if they still exist."""
    from IPython.display import display

    from ..workspace import Workspace

    Path(folder).mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    workspace, asked = Workspace("."), dict(parse_qsl(os.environ.get("QUERY_STRING", "")))
    slug = asked["design"] if asked.get("design") in workspace.slugs() else None
    studio = Studio(slug, workspace=workspace, access="host", height="window")
    if slug and any(page.id == asked.get("page") for page in studio.design.pages):
        studio.page = asked["page"]
    address = PageAddress()
    traitlets.dlink((studio, "slug"), (address, "design"))
    traitlets.dlink((studio, "page"), (address, "page"))
    display(studio, address)


def finish_work() -> None:
    """Return once no turn or workflow runs or waits in this process."""
    while working := [thread for thread in threading.enumerate() if thread.name in _WORK_THREADS and thread.is_alive()]:
        working[0].join()
