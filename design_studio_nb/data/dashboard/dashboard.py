"""Adds a first dashboard to a design, as one step."""

from dataclasses import dataclass
from importlib.resources import files
from typing import TYPE_CHECKING, Literal

from ...core.design import BaseDesign
from ...core.designs.examples import is_example
from ...core.designs.starter_files import starter_files
from ...core.naming import check_title, free_slug, numbered
from ...core.operations.declaration import WIDGET, operation
from ...core.pages.pages import MANIFEST, Manifest, Page, find_page
from ...errors import InvalidInputError, NotFoundError
from ...source.cascade import page_rules
from ...source.html import parse_html
from ...source.references import relative_address
from ...store.paths import FONT_SHEET, TOKENS
from ..data import Data
from ..query_files import query_path
from ..usage import usage_of

if TYPE_CHECKING:
    from .layout import DashboardLayout
    from .queries import DashboardQueries

_HOME = "html/index.html"


@dataclass(frozen=True)
class TableTopics:
    """Columns of a bound table that a request could be about."""

    table: str
    amount: str | None
    category: str | None
    time: str | None


class Dashboards:
    def __init__(self, design: BaseDesign) -> None:
        self._design, self._data = design, design.part(Data)

    @operation("add_dashboard", "host", writes=True, via=WIDGET, slow=True, omit=["read_rows"])
    def add(self, name: str, read_rows: bool = True) -> Page:
        """Add a page of KPIs, charts, filters and a table for a bound table. No model is asked."""
        from .page import DashboardPage

        design = self._design
        design.folder.require_writable()
        layout = self._layout(name, read_rows)
        with design.folder.writing():
            queries = self._queries(name, layout)
            content, manifest = DashboardPage(queries), design.pages.manifest()
            sheets = self._token_sheets(manifest)
            page = self._place(manifest, check_title(content.title))
            assert page.css
            written = {query_path(query): sql for query, sql in queries.texts().items()}
            written[page.path] = content.markup([relative_address(sheet, page.path) for sheet in [*sheets, page.css]])
            written[page.css] = files(__package__).joinpath("dashboard.css").read_text(encoding="utf-8")
            encoded = {path: text.encode(errors="replace") for path, text in written.items()}
            design.folder.write(encoded | {MANIFEST: manifest.dump()}, f"Made a dashboard of {name}")
        return page

    @operation("data_topics", "edit", via=WIDGET)
    def topics(self) -> TableTopics | None:
        """What to suggest asking about the table that was bound last, going by names and types alone."""
        tables = [name for name, shape in self._data.schema.items() if shape.kind == "table"]
        if not tables:
            return None
        layout = self._layout(tables[-1], read_rows=False)
        lead = layout.kpis[0].field
        about = (lead if lead and lead.role == "amount" else None, next(iter(layout.filters), None), layout.time)
        amount, category, time = (field.column if field else None for field in about)
        return TableTopics(tables[-1], amount, category, time)

    @operation("data_use", "edit", via=WIDGET)
    def data_use(self) -> Literal["none", "example", "own"]:
        """Whether the pages show tables. A person's data gets a design of its own, and does not join an example."""
        if is_example(self._design):
            return "example"
        return "own" if any(not view.is_figure for view in usage_of(self._design.site()).views) else "none"

    def _layout(self, name: str, read_rows: bool) -> "DashboardLayout":
        from .facts import RowReader
        from .fields import considered, fields_of
        from .layout import layout_of

        bound = self._data.current().get(name)
        if (shape := self._data.schema.get(name)) is None:
            raise NotFoundError(f"Nothing is bound as {str(name)[:80]!r}. Bind it with design.bind(name=frame).")
        if shape.kind != "table":
            raise InvalidInputError(f"{name} is a {shape.kind}, and a dashboard is made of a table.")
        columns = considered(shape.columns) or shape.columns
        if not (read_rows and bound and bound.source):
            return layout_of(fields_of(columns, {}), None)
        rows = RowReader(name, bound)
        if bound.source.remote:
            return layout_of(fields_of(columns, rows.database_facts(columns)), None)
        return layout_of(fields_of(columns, rows.facts(columns)), rows)

    def _queries(self, table: str, layout: "DashboardLayout") -> "DashboardQueries":
        """With names that are free. An input that another page has would filter both."""
        from .queries import QUERY_KINDS, DashboardQueries

        usage = usage_of(self._design.site())
        tables = {name.lower() for name in (*self._data.schema, *usage.queries)}
        prefixes = numbered(table[:50], "_")
        prefix = next(it for it in prefixes if tables.isdisjoint(f"{it}_{kind}".lower() for kind in QUERY_KINDS))
        clicked = [panel.by for panel in layout.panels if panel.kind == "breakdown" and panel.by.role == "category"]
        taken, inputs = {name.lower() for name in usage.choices}, {}
        for field in dict.fromkeys([*filter(None, [layout.time]), *layout.filters, *clicked]):
            ends = ("", "_from", "_to") if field.role == "date" else ("",)
            free = (it for it in numbered(field.name.lower(), "_") if taken.isdisjoint(it + end for end in ends))
            inputs[field.name] = next(free)
            taken.update(inputs[field.name] + end for end in ends)
        return DashboardQueries(layout, table, prefix, inputs)

    def _token_sheets(self, manifest: Manifest) -> list[str]:
        """The fonts and tokens of the default page. Its other rules are made for another layout."""
        design, existing = self._design, self._design.folder.scan()
        if not manifest.pages:
            return [sheet for sheet in (FONT_SHEET, TOKENS) if sheet in existing]
        home = find_page(manifest, None)
        rules = page_rules(parse_html(design.read_bytes(home.path)), home.path, design.folder.read)
        styled = [rule.file for rule in rules if "--bg:" in rule.text and rule.file not in (home.path, home.tokens)]
        return [sheet for sheet in dict.fromkeys([FONT_SHEET, *(styled or [TOKENS])]) if sheet in existing]

    def _place(self, manifest: Manifest, title: str) -> Page:
        """Put the page in the manifest. It takes the place of the starter's page only if nobody has touched that."""
        design, existing = self._design, {path.lower() for path in self._design.folder.scan()}

        def is_taken(page_id: str) -> bool:
            paths = (f"pages/{page_id}.html", f"css/pages/{page_id}.css")
            return any(page.id == page_id for page in manifest.pages) or not existing.isdisjoint(paths)

        page_id, starter = free_slug(title, is_taken, "dashboard"), starter_files(design.title, None)
        css, home = f"css/pages/{page_id}.css", next((page for page in manifest.pages if page.path == _HOME), None)
        untouched = all(design.folder.read(path) == starter[path] for path in (_HOME, "css/style.css", "js/app.js"))
        if home and untouched and not (home.css or home.tokens):
            manifest.pages[manifest.pages.index(home)] = page = home.model_copy(update={"css": css})
            return page
        name = next(it for it in numbered(title, " ") if all(page.name != it for page in manifest.pages))
        manifest.pages.append(page := Page(id=page_id, name=name, path=f"pages/{page_id}.html", css=css))
        manifest.default = manifest.default or page_id
        return page
