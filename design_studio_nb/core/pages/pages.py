"""A design's pages: those that `_studio/pages.json` names, then every other HTML file in it."""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator

from pydantic import BaseModel, ConfigDict

from ...errors import ConflictError, InvalidInputError, NotFoundError, StorageError
from ...source.html import parse_html
from ...source.references import linked_paths, page_candidates, relative_address, resolve
from ...store.adopt import PAGE_SUFFIXES
from ...store.folder import ABSENT, Folder
from ...store.paths import FONT_SHEET, TOKENS, is_public
from ...validation import describe_faults
from ..designs.starter_files import starter_page
from ..display import table
from ..naming import check_title, free_slug, title_from_slug
from ..operations.declaration import EVERYWHERE, NOT_THE_AGENT, WIDGET, operation

MANIFEST = "_studio/pages.json"
_PAGE_ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")


class Page(BaseModel):
    """One screen. `path` is its HTML file; `css`, `tokens` and `js` are files that only it loads."""

    model_config = ConfigDict(extra="allow", frozen=True)

    id: str
    name: str = ""
    path: str
    css: str | None = None
    tokens: str | None = None
    js: str | None = None


class Manifest(BaseModel):
    model_config = ConfigDict(extra="allow")

    version: int = 1
    default: str | None = None
    pages: list[Page] = []

    def dump(self) -> bytes:
        return self.model_dump_json(indent=2).encode() + b"\n"


def read_manifest(data: bytes | None, files: Iterable[str]) -> Manifest:
    """The manifest as it fits these files: without pages that are gone, and with those that it does not name."""
    try:
        stored = Manifest.model_validate(json.loads(data)) if data else Manifest()
    except ValueError as error:
        raise StorageError(
            f"{MANIFEST} is damaged ({describe_faults(error)}). Undo the last step, or fix or delete it."
        ) from error
    paths = {path for path in files if path.lower().endswith(PAGE_SUFFIXES) and is_public(path)}
    pages = {page.id: _named(page) for page in stored.pages if page.path in paths}
    for path in sorted(paths - {page.path for page in pages.values()}, key=_home_first):
        stem = posixpath.splitext(path)[0].removeprefix("html/").removeprefix("pages/")
        name = "Home" if stem.lower() == "index" else title_from_slug(stem.removesuffix("/index").replace("/", " / "))
        page_id = free_slug(stem, pages.__contains__, "page")
        pages[page_id] = Page(id=page_id, name=name, path=path)
    default = stored.default if stored.default in pages else next(iter(pages), None)
    return stored.model_copy(update={"default": default, "pages": list(pages.values())})


def _named(page: Page) -> Page:
    return page if page.name.strip() else page.model_copy(update={"name": title_from_slug(page.id)})


def _home_first(path: str) -> tuple[bool, bool, int, str]:
    return path != "html/index.html", not posixpath.basename(path).lower().startswith("index."), path.count("/"), path


class Pages:
    """
    >>> design.pages.create("checkout", "Checkout")
    >>> [page.id for page in design.pages]
    ['index', 'checkout']
    """

    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def manifest(self) -> Manifest:
        return read_manifest(self._folder.read(MANIFEST), self._folder.scan())

    @operation("pages", "view", via=NOT_THE_AGENT)
    def all(self) -> list[Page]:
        """List the design's pages."""
        return self.manifest().pages

    def __iter__(self) -> Iterator[Page]:
        return iter(self.all())

    def __len__(self) -> int:
        return len(self.all())

    def __getitem__(self, page: "str | Page | None") -> Page:
        """A page by its id or path. None is the default page."""
        return find_page(self.manifest(), page)

    @operation("add_page", "edit", writes=True, via=WIDGET)
    def create_named(self, name: str) -> Page:
        """Add a page under an id that is made from its name and not yet taken."""
        with self._folder.writing():
            taken = {page.id for page in self} | {posixpath.basename(page.path).partition(".")[0] for page in self}
            return self.create(free_slug(check_title(name), taken.__contains__, "page"), name)

    @operation("create_page", "edit", writes=True, via=EVERYWHERE)
    def create(self, id: str, name: str | None = None) -> Page:
        """Add pages/<id>.html, linked to the shared stylesheets."""
        if not _PAGE_ID.fullmatch(id):
            raise InvalidInputError(
                f"{id!r} is not a valid page id. Use up to 64 lower-case letters, digits and hyphens."
            )
        name = check_title(name or title_from_slug(id))
        page = Page(id=id, name=name, path=(path := f"pages/{id}.html"))
        with self._folder.writing():
            manifest, existing = self.manifest(), self._folder.scan()
            if any(other.id == id for other in manifest.pages) or path in existing:
                raise ConflictError(f"The design already has a page {id!r}. Choose another id.")
            shared = self._shared_sheets(manifest, path) or [
                relative_address(sheet, path) for sheet in (FONT_SHEET, TOKENS, "css/style.css") if sheet in existing
            ]
            manifest.pages.append(page)
            manifest.default = manifest.default or id
            files = {path: starter_page(name, shared), MANIFEST: manifest.dump()}
            self._folder.write(files, f"Added the page {name}", {path: ABSENT})
        return page

    def _shared_sheets(self, manifest: Manifest, file: str) -> list[str]:
        """The stylesheets of the default page, other than its own, as `file` refers to them."""
        if not manifest.pages:
            return []
        home, addresses = find_page(manifest, None), []
        links = "link[rel~=stylesheet i][href]:not([rel~=alternate i], [media=print i]:not([onload]), [disabled])"
        for link in parse_html(self._folder.read(home.path) or b"").select(links):
            if (sheet := resolve(address := link.attr("href") or "", home.path)) is None:
                addresses.append(address)
            elif sheet not in (home.path, home.css, home.tokens):
                addresses.append(relative_address(sheet, file))
        return addresses

    def rename(self, page: str, name: str) -> Page:
        """Change the name that a page is shown under. Its id and files stay, so links keep working."""
        return self.update(page, name=name)

    def move(self, page: str, position: int) -> Page:
        """Put a page at a position in the list, 0 being the first."""
        return self.update(page, position=position)

    @operation("update_page", "edit", writes=True, via=EVERYWHERE)
    def update(self, page: str, name: str | None = None, position: int | None = None, default: bool = False) -> Page:
        """Rename a page, move it (0 is first), or make it open first."""
        with self._folder.writing():
            manifest = self.manifest()
            old = find_page(manifest, page)
            new = old if name is None else old.model_copy(update={"name": check_title(name)})
            if position is not None and not 0 <= position < len(manifest.pages):
                raise InvalidInputError(f"There is no position {position}. Use 0 to {len(manifest.pages) - 1}.")
            place = manifest.pages.index(old)
            del manifest.pages[place]
            manifest.pages.insert(place if position is None else position, new)
            manifest.default = new.id if default else manifest.default
            self._folder.write(
                {MANIFEST: manifest.dump()}, f"{'Moved' if name is None else 'Renamed'} the page {new.name}"
            )
        return new

    @operation("pages_linking_to", "view")
    def linking_to(self, page: str) -> list[Page]:
        """List the other pages whose markup links to a page. Deleting it breaks those links."""
        manifest, files = self.manifest(), self._folder.scan()
        wanted = find_page(manifest, page)

        def opened_by(other: Page) -> Iterator[str | None]:
            for path in linked_paths(parse_html(self._folder.read(other.path) or b""), other.path):
                yield next((file for file in page_candidates(path) if file in files), None)

        return [other for other in manifest.pages if other != wanted and wanted.path in opened_by(other)]

    @operation("delete_page", "edit", writes=True, via=NOT_THE_AGENT)
    def delete(self, page: str) -> None:
        """Delete a page, with the files of its own that no other page loads. History keeps them."""
        with self._folder.writing():
            manifest = self.manifest()
            manifest.pages.remove(gone := find_page(manifest, page))
            if not manifest.pages:
                raise ConflictError("A design needs at least one page. Add another before deleting this one.")
            own = {file for file in self._folder.scan() if file in (gone.css, gone.tokens, gone.js) and is_public(file)}
            for other in manifest.pages if own else ():
                links = parse_html(self._folder.read(other.path) or b"").select("link[href], script[src]")
                own -= {resolve(link.attr("href") or link.attr("src") or "", other.path) for link in links}
            manifest.default = manifest.pages[0].id if manifest.default == gone.id else manifest.default
            files = dict.fromkeys([gone.path, *own]) | {MANIFEST: manifest.dump()}
            self._folder.write(files, f"Deleted the page {gone.name}")

    def __repr__(self) -> str:
        return f"<Pages {', '.join(page.id for page in self)}>"

    def _repr_html_(self) -> str:
        return table(["Id", "Name", "File"], ((page.id, page.name, page.path) for page in self))


def find_page(manifest: Manifest, wanted: str | Page | None) -> Page:
    key = wanted.id if isinstance(wanted, Page) else wanted or manifest.default
    for page in manifest.pages:
        if key in (page.id, page.path):
            return page
    if not manifest.pages:
        raise NotFoundError("The design has no HTML page. Add one, such as html/index.html.")
    raise NotFoundError(f"There is no page {key!r}. Pages: {', '.join(page.id for page in manifest.pages[:20])}.")
