"""The element of a request, in a form that can be stored and found again after later edits."""

from dataclasses import dataclass

from ...core.design import BaseDesign
from ...editing.element import Element
from ...editing.picker.quoting import browser_facts, element_label, quote_element, quote_source
from ...editing.picker.selection import Selection
from ...errors import ConflictError
from ...source.html import parse_html


@dataclass(frozen=True)
class Picked:
    label: str
    file: str
    quoted: str
    """Its description when the request was made."""
    hashes: dict[str, str | None]
    """The files that `quoted` quotes, as they were then. There are none for a pick in an old revision."""
    sources: list[int]
    """Its number in that version of `file`, and then those of the elements that were picked with it."""
    facts: list[str]
    """What only the browser knew about it."""

    @classmethod
    def of(cls, element: Element) -> "Picked":
        folder = element.design.folder
        facts, others = (browser_facts(element), element.others) if isinstance(element, Selection) else ([], [])
        with folder.lock:
            listing = folder.listing(folder.sync())
            quoted, files = quote_element(element)
            found = [item.locate() for item in (element, *others) if files and not item.lost]
            hashes = {path: listing.get(path) for path in files}
            sources = [page.number(node) for page, node in found]
            return cls(element_label(element), element.file, quoted, hashes, sources, facts)

    def quote(self, design: BaseDesign) -> tuple[str, set[str]]:
        """Its description now, and the files that this quotes. Raise if the element is gone."""
        folder = design.folder
        if all(folder.hash(path) == then for path, then in self.hashes.items()):
            return self.quoted, set(self.hashes)
        if not ((version := self.hashes.get(self.file)) and folder.has_blob(version)):
            raise ConflictError(f"The page of {self.label} is no longer in history. Select the element again.")
        page = parse_html(folder.blob(version))
        element, *others = (Element(design, self.file, page, page.elements[number]) for number in self.sources)
        return quote_source(element, self.facts, others)
