"""The public `Design`: the core of a design, assembled with every feature."""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from .core.assets.assets import Assets
from .core.design import BaseDesign
from .core.designs.alternatives import Alternatives
from .core.history import Snapshot
from .core.pages.pages import Page
from .core.viewports import Viewport
from .editing.element import Element
from .editing.elements import Elements
from .styles.palette import Mode
from .styles.styling import Styling
from .validation import checked

if TYPE_CHECKING:
    from .agent.chat.attachments import Image
    from .agent.chat.chat import Chat
    from .agent.chat.comments import SendableComments
    from .agent.chat.run import Run
    from .agent.reviews.reviews import Review, Reviews
    from .apps.app import App
    from .checks.capture import Capture
    from .checks.checks import Checks
    from .checks.conformance import Conformance
    from .checks.findings import Finding
    from .data.data import Data
    from .editing.changes.changes import Changes
    from .editing.edit.knobs import Knobs
    from .editing.edit_request import EditRequest
    from .editing.files.editor import FileEditor
    from .export.export import Export
    from .handoff.activity.activity import Activity
    from .handoff.coder.coder import Coder
    from .handoff.freeze.freeze import Frozen, Handoff
    from .handoff.terminal.terminal import Terminal
    from .reports.linked_notebook import LinkedNotebook
    from .styles.chart_theme import Theme
    from .styles.presets import Identity
    from .widget.design import DesignWidget
    from .workspace import Workspace

Location = str | Path | None


class Design(BaseDesign):
    """Get one from a `Workspace`. All handles on a design in one process are the same object.

    Its files, `history` and `pages` come from `BaseDesign`. Everything here hands over to a feature.

    >>> design = Workspace(".").create("shop")
    >>> design.edit("css/token.css", "--radius: 10px", "--radius: 0")
    >>> design.ask("Make it warmer").wait().summary
    """

    workspace: "Workspace"

    def __init__(self, workspace: "Workspace", slug: str, design_id: str) -> None:
        super().__init__(workspace, slug, design_id)
        self.assets = self.part(Assets)
        """Its images, fonts and icons."""
        self.alternatives = self.part(Alternatives)
        """The designs that were forked from the same original."""
        self.styling = self.part(Styling)
        """Its tokens and its style."""
        self._shown: Any = None

    # The other features are imported on first use, so that a command starts quickly.

    @property
    def chat(self) -> "Chat":
        """The turns of its agents."""
        from .agent.chat.chat import Chat
        from .handoff.project.project import ProjectVisits

        self.part(ProjectVisits)  # It tells the chat what a turn in a project had changed when its kernel stopped.
        return self.part(Chat)

    @property
    def data(self) -> "Data":
        """What is bound to it."""
        from .data.data import Data

        self.bind_saved_outputs()
        return self.part(Data)

    @property
    def notebook(self) -> "LinkedNotebook":
        """The notebook that it was made from, whose saved outputs are its figures."""
        from .reports.linked_notebook import LinkedNotebook

        return self.part(LinkedNotebook)

    def bind_saved_outputs(self) -> None:
        if self.record.notebook:
            self.notebook.status()

    @property
    def identity(self) -> "Identity":
        """Its palette, fonts and logos, to and from a preset."""
        from .styles.presets import Identity

        return self.part(Identity)

    @property
    def edit_request(self) -> "EditRequest":
        """The requests that are parked in EDIT_REQUEST.md."""
        from .editing.edit_request import EditRequest

        return self.part(EditRequest)

    @property
    def knobs(self) -> "Knobs":
        """Typed controls for its tokens."""
        from .editing.edit.knobs import Knobs

        return self.part(Knobs)

    @property
    def comments(self) -> "SendableComments":
        """The notes pinned to its elements."""
        from .agent.chat.comments import SendableComments

        return self.part(SendableComments)

    @property
    def editor(self) -> "FileEditor":
        """Opens files, and saves them with a merge if they changed meanwhile."""
        from .editing.files.editor import FileEditor

        return FileEditor(self.folder)

    @property
    def changes(self) -> "Changes":
        """The hunks of agents and outside editors that await review."""
        from .editing.changes.changes import Changes

        return Changes.on(self.folder)

    @property
    def reviews(self) -> "Reviews":
        """The verdicts so far, newest first."""
        from .agent.reviews.reviews import Reviews

        return self.part(Reviews)

    @property
    def handoff(self) -> "Handoff":
        """Its freeze record, drift and handoff bundle."""
        from .handoff.freeze.freeze import Handoff

        return self.part(Handoff)

    @property
    def coder(self) -> "Coder":
        """The person's own coding agent, working on this design."""
        from .handoff.coder.coder import Coder

        return self.part(Coder)

    @property
    def terminal(self) -> "Terminal":
        """The shell that the person and an implementing agent take turns driving."""
        from .handoff.terminal.terminal import Terminal

        return self.part(Terminal)

    @property
    def activity(self) -> "Activity":
        """Its tool calls, commands and file changes in this process."""
        from .handoff.activity.activity import Activity

        return self.part(Activity)

    @property
    def app(self) -> "App":
        """The running app, through the connection that was saved for this design."""
        from .apps.app import App

        return self.part(App)

    @property
    def _checks(self) -> "Checks":
        """Its captures, findings and conformance."""
        from .checks.checks import Checks

        return self.part(Checks)

    def set_title(self, title: str) -> None:
        """Give it another title. Its slug and history stay."""
        self.alternatives.set_title(title)

    def fork(self, title: str, revision: str | None = None) -> "Design":
        """Copy it, as it is now or at a revision, as an alternative with a history of its own."""
        return self.workspace[self.alternatives.fork(title, revision).slug]

    def elements(self, selector: str, page: str | None = None) -> list[Element]:
        """Every element of a page that a CSS selector matches."""
        return self.part(Elements).all(selector, page)

    def element(self, selector: str, page: str | None = None) -> Element:
        """The one element that a CSS selector matches. More or fewer is an error that lists them."""
        return self.part(Elements).one(selector, page)

    def ask(self, request: str, element: Element | str | None = None, images: "Sequence[Image]" = ()) -> "Run":
        """Start a turn of the design agent and return at once. `element` is an Element or a selector.

        `images` are paths in the design, paths on this machine, bytes or captures.
        """
        from .agent.chat.attachments import warn_if_unseen
        from .agent.designer.design_agent import ask

        warn_if_unseen(images)
        return ask(self, request, self.part(Elements).resolve(element), images=images)

    def apply_style(self, style: str, page: str | None = None, mode: Mode = "light") -> Snapshot:
        """Set a style's tokens on every page, or on one. `workspace.styles` lists the styles."""
        return self.styling.mix(style, page=page, mode=mode)

    def bind(self, /, **values: object) -> None:
        """Give its pages frames, plain values or figures, by name. Binding a name again updates them in place.

        >>> design.bind(sales=frame, target=1200, trend=figure)
        """
        self.data.bind(values)

    def add_dashboard(self, name: str, read_rows: bool = True) -> Page:
        """Add a page of KPIs, charts, filters and a table for a bound table, as one step and with no model.

        The page holds no value of a row. With `read_rows=False`, its layout too depends on names and types alone.

        >>> studio.page = design.add_dashboard("sales").id
        """
        from .data.dashboard.dashboard import Dashboards

        return self.part(Dashboards).add(name, read_rows)

    def theme(self, page: str | None = None) -> "Theme":
        """Its tokens as a theme for matplotlib, Plotly and Altair.

        >>> matplotlib.rcParams.update(design.theme().matplotlib)
        """
        from .styles.chart_theme import Theme

        return Theme.of(self, page)

    def ship(
        self,
        folder: str | os.PathLike[str],
        loader: Callable[..., Mapping[str, object]] | None = None,
        *,
        actions: Mapping[str, Callable[..., Any]] | None = None,
        notebook: str | os.PathLike[str] | None = None,
        cell: str | None = None,
        data: bool | Sequence[str] = False,
        files: Sequence[str | os.PathLike[str]] = (),
        check: bool = True,
    ) -> Path:
        """Write a folder that serves the design as a dashboard under Voilà.

        The rows come from `loader`, as in `app.feed`, or from the cells of `notebook` that have the tag or id `cell`.
        `data` copies bindings into the folder instead: those named, or with True all that the design shows, in the
        columns that it reads. `files` are copied for the code to read. Unless `check` is False, the dashboard is
        started once, and a failure raised.

        >>> design.ship("sales-app", data=True)
        >>> design.ship("sales-app", load, actions={"refresh": refresh})
        """
        from .export.ship import Contents, Shipping

        paths = [Path(files)] if isinstance(files, str | os.PathLike) else list(map(Path, files))
        contents = Contents(loader, actions or {}, Path(notebook) if notebook else None, cell, data, paths)
        shipped = self.part(Shipping).ship(Path(folder), contents, check)
        for note in shipped.notes:
            warnings.warn(note, stacklevel=2)
        return shipped.folder

    def capture(
        self,
        page: str | None = None,
        viewport: Viewport = "desktop",
        full_page: bool = False,
        selector: str | None = None,
        revision: str | None = None,
        element: Element | str | None = None,
        inputs: dict[str, object] | None = None,
        steps: Sequence[dict[str, str]] = (),
    ) -> "Capture":
        """Take a screenshot of a page once it has settled: the viewport, the full page, or one element by selector.

        First the page API's `inputs` are set. Then each step clicks its selector, or types or chooses its text there.

        >>> design.capture(viewport="phone", revision="r3").png
        >>> design.capture(steps=[{"selector": "#add"}, {"selector": "dialog input", "text": "Fern"}])
        """
        from .checks.browser.scene import CaptureStep

        taken = [checked(CaptureStep, step, "A step") for step in steps]
        if isinstance(element, Element):
            page, element = element.file, element.selector
        return self._checks.capture(page, viewport, full_page, element or selector, revision, inputs, taken)

    def check(
        self, page: str | None = None, viewport: Viewport | None = None, revision: str | None = None
    ) -> "list[Finding]":
        """Find measurable faults, each with its line. By default it covers every page at three viewports.

        >>> [(finding.rule, finding.file, finding.line) for finding in design.check()]
        """
        return self._checks.check_with_real_rows(page, viewport, revision)

    def conformance(self, urls: str | dict[str, str], viewport: Viewport | None = None) -> "Conformance":
        """Compare a running implementation with the frozen design, or with the current one if it is not frozen.

        Give the default page's address, or an address for each page id. By default it covers three viewports.

        >>> print(design.conformance({"checkout": "http://localhost:5173/checkout"}).text)
        """
        return self._checks.conformance(urls, viewport)

    def review(
        self,
        request: str | None = None,
        page: str | None = None,
        viewport: Viewport | None = None,
        revision: str | None = None,
    ) -> "Review":
        """Have a vision model judge a page as GOOD or POOR, against `request` or else what the person asked for.

        >>> design.review().verdict
        'GOOD'
        """
        return self.reviews.review(request, page, viewport, revision)

    def verify(
        self,
        request: str,
        before: str | Snapshot,
        after: str | Snapshot | None = None,
        page: str | None = None,
        viewport: Viewport | None = None,
    ) -> "Review":
        """Judge whether the edits between two revisions did what was asked, from a capture of each.

        `after` is by default the design as it is now, and `page` the first that the edits touched. With no vision
        the main model reads the page's text instead, and `visual` is false.

        >>> design.verify("Make the heading shorter", "r3").verdict
        """
        return self.reviews.verify(request, before, after, page, viewport)

    def freeze(self, target: str | Path | None = None, note: str | None = None) -> "Frozen":
        """Refuse every write from now on, and write the handoff bundle. `target` is the project to build it in."""
        return self.handoff.freeze(target, note)

    def thaw(self) -> None:
        """Allow writes again."""
        self.handoff.thaw()

    def export(
        self,
        path: str | Path,
        page: str | None = None,
        data: bool | Literal["results"] = False,
        *,
        inputs: Mapping[str, Any] | None = None,
        viewport: Viewport = "desktop",
    ) -> "Export":
        """Write the design to one file, whose suffix chooses the format: .zip, .html to open offline, .png or .pdf.

        It has stand-ins, unless `data` is True. An HTML file then holds what its controls need, and with "results" only
        the answers that its pages show. With real data, `inputs` defaults to those of the view that was used last.

        >>> design.export("shop.html").outside
        ['https://fonts.googleapis.com/css2?family=Inter']
        >>> design.export("q4.pdf", data=True, inputs={"year": [2026]})
        """
        from .export.export import Options, export

        return export(self, path, Options(page, data, inputs, viewport=viewport))

    def connect_android(
        self,
        server: str | None = None,
        package: str | None = None,
        *,
        activity: str | None = None,
        device: str | None = None,
        project: Location = None,
        task: str | None = None,
        apk: Location = None,
        jdk: Location = None,
        sdk: Location = None,
    ) -> "App":
        """Connect to an app through an Appium server.

        In each `connect_` method, what is left out keeps its saved value, and paths start from the workspace.

        >>> design.connect_android("http://127.0.0.1:4723", package="com.example.app").element_at(540, 820)
        """
        device_fields = {"server": server, "package": package, "activity": activity, "device": device}
        return self.app.connect("android", **device_fields, project=project, task=task, apk=apk, jdk=jdk, sdk=sdk)

    def connect_compose(
        self,
        project: Location = None,
        *,
        run_task: str | None = None,
        mcp_task: str | None = None,
        jdk: Location = None,
        share_screenshots: bool | None = None,
    ) -> "App":
        """Run a project's Compose Hot Reload MCP server.

        >>> design.connect_compose("../desktop").start()
        """
        tasks = {"run_task": run_task, "mcp_task": mcp_task}
        return self.app.connect("compose", project=project, **tasks, jdk=jdk, share_screenshots=share_screenshots)

    def connect_qalens(self, script: Location = None, access_file: Location = None, project: Location = None) -> "App":
        """Turn QaLens on and read the phone through it. Its workbench shows both paths.

        >>> design.connect_qalens("~/QaLense/tools/local-bridge/mcp_server.py", access_file).screen()
        """
        return self.app.connect("qalens", enabled=True, script=script, access_file=access_file, project=project)

    def widget(
        self,
        page: str | None = None,
        height: int | Literal["window"] | None = None,
        frozen: bool = False,
        stand_ins: bool = True,
    ) -> "DesignWidget":
        """The design alone, as a live widget. It is as tall as its content, unless `height` is pixels or "window".

        With `frozen`, it shows the files as they were frozen, whatever happens to them later. What is not bound shows
        stand-ins under the mark "Sample data", or with `stand_ins=False` no figure at all.

        >>> ipywidgets.VBox([slider, design.widget()])
        """
        from .widget.design import DesignWidget

        return DesignWidget(self, page, height, frozen, stand_ins)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        # One widget serves every display, so that showing a design again and again costs nothing more.
        if self._shown is None or self._shown.comm is None:
            self._shown = self.widget()
        data, metadata = self._shown._repr_mimebundle_(**options)
        return data | {"text/plain": repr(self)}, metadata
