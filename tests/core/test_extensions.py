import subprocess
import sys
import tomllib

import pytest

from design_studio_nb import AccessError, InvalidInputError, NotFoundError, Studio, StudioError
from tests.support.extension_examples import documented
from tests.support.sites import make_site


def test_a_style_pack_joins_the_atlas_and_a_skin_is_listed(design, extensions):
    exec(documented("python")[0], {})
    design.apply_style("acme--acme-day")
    assert "#c2410c" in design.read("css/token.css")
    assert design.workspace.styles["acme--acme-day"].group == "Acme"
    assert "#fb923c" in extensions.skins["Acme Night"]
    extensions.remove("Acme")
    assert design.workspace.styles.get("acme--acme-day") is None


def test_bad_extensions_are_refused_with_the_cause(extensions, tmp_path):
    for add, error, cause in [
        (lambda: extensions.add_panel("", "x"), InvalidInputError, "not a name"),
        (lambda: extensions.add_panel("A", "x", access="root"), InvalidInputError, "access must be"),
        (lambda: extensions.add_panel("A", "x", calls={"f": 1}), InvalidInputError, "not a function"),
        (lambda: extensions.add_skin("A", tmp_path / "no.css"), NotFoundError, "cannot be read"),
        (lambda: extensions.add_styles("A", {"B": {"bg": "red"}}), InvalidInputError, "not a token"),
        (lambda: extensions.add_styles("A", {"B": "red"}), InvalidInputError, "must map tokens"),
    ]:
        with pytest.raises(error, match=cause):
            add()
    assert extensions.installed() == []


def test_a_panel_needs_the_access_that_it_asks_for(design, extensions):
    extensions.add_panel("Private", "x", calls={"slug": lambda design: design.slug})
    extensions.add_panel("Shared", "x", calls={"slug": lambda design: design.slug, "quit": sys.exit}, access="edit")
    session = (studio := Studio(design, access="edit"))._session
    assert session.call("panel_call", {"title": "Shared", "name": "slug", "arguments": {}}) == "shop"
    with pytest.raises(StudioError, match=r"quit\(\) raised SystemExit"):
        session.call("panel_call", {"title": "Shared", "name": "quit", "arguments": {}})
    with pytest.raises(NotFoundError):
        session.call("panel_call", {"title": "Private", "name": "slug", "arguments": {}})
    with pytest.raises(AccessError):
        session.call("terminal_type", {"text": "ls\r"})
    studio.close()


def test_the_documented_package_loads_beside_a_broken_one(tmp_path):
    [(group, points)] = tomllib.loads(documented("toml")[0])["project"]["entry-points"].items()
    files = {
        "acme_studio.py": documented("python")[1],
        "acme_studio-1.0.dist-info/METADATA": "Name: acme-studio\nVersion: 1.0\n",
        "acme_studio-1.0.dist-info/entry_points.txt": f"[{group}]\nbad = missing:setup\nacme = {points['acme']}\n",
    }
    code = "from design_studio_nb import extensions as e; print([(i.kind, i.name, i.source) for i in e.installed()])"
    listed = subprocess.check_output([sys.executable, "-c", code], cwd=make_site(tmp_path, files), text=True)
    assert listed.strip() == str([("failed", "bad", "acme-studio 1.0"), ("panel", "Hello", "acme-studio 1.0")])
