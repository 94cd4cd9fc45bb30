from urllib.parse import unquote, urlsplit

from tests.support.docs import PAGES, ROOT, anchors, links


def local_links(page):
    """The file and the anchor of each link that stays in the repository."""
    for address in map(urlsplit, links(page)):
        if not address.scheme:
            yield (page.parent / unquote(address.path)).resolve() if address.path else page, unquote(address.fragment)


def test_every_link_anchor_and_image_resolves():
    headings = {page: anchors(page) for page in PAGES}
    broken = [
        f"{page.relative_to(ROOT)} -> {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in local_links(page)
        if not target.exists() or (anchor and anchor not in headings.get(target, ()))
    ]
    assert broken == []


def test_the_index_lists_every_page_and_every_picture_is_shown():
    index = ROOT / "docs/README.md"
    assert set(PAGES) - {target for target, _ in local_links(index)} - {index, ROOT / "README.md"} == set()
    shown = {target for page in PAGES for target, _ in local_links(page)}
    assert set((ROOT / "docs/images").iterdir()) - shown == set()
