"""Tells a copy of an example from a design that a person has made their own."""

from ...resources import resource_folder
from ..design import BaseDesign


def is_example(design: BaseDesign) -> bool:
    """Whether it has an example's pages as they ship, and no others. It may have another style."""
    examples = {folder.name: folder for folder in resource_folder("examples").iterdir()}
    if (example := examples.get(design.slug)) is None:
        return False
    shipped = {path.relative_to(example).as_posix(): path.read_bytes() for path in example.rglob("*.html")}
    pages = [path for path in design.folder.scan() if path.endswith(".html")]
    return set(pages) == set(shipped) and all(_body(design.read_bytes(path)) == _body(shipped[path]) for path in pages)


def _body(page: bytes) -> bytes:
    """Fonts and styles add their links to the head."""
    return page.partition(b"<body")[2]
