"""The sites that benchmarks run on. Each has index.html with one h1, and css/styles.css."""

from tests.support.sites import SB_ADMIN, make_site, offline_copy


def cards(folder, count=100, script=""):
    body = "".join(
        f'<article class="card c{n % 40}"><h2>Card {n}</h2><p>Some text for this card.</p></article>\n'
        for n in range(count)
    )
    head = '<!doctype html>\n<html><head><link rel="stylesheet" href="css/styles.css"></head>\n'
    page = f"{head}<body><h1>Dashboard</h1>\n{body}{script}</body></html>\n"
    css = "".join(
        f".c{n} {{ padding: {n % 9 + 4}px; border: 1px solid #ccc; border-radius: 6px; margin: 4px; }}\n"
        for n in range(40)
    )
    return make_site(folder, {"index.html": page, "css/styles.css": css})


def admin(folder, extra_files=1900):
    """SB Admin, with its 250 KB stylesheet, and enough further files to make it a large design."""
    offline_copy(SB_ADMIN, folder)
    return make_site(folder, {f"assets/set{n % 40}/icon{n}.svg": f"<svg id='i{n}'/>" * 40 for n in range(extra_files)})
