"""CSS that is nested without end gets one clear error through every door, and no RecursionError."""

import httpx
import pytest

from design_studio_nb import InvalidInputError
from design_studio_nb.core.preview import grants
from design_studio_nb.core.preview.access import grant_for
from tests.support.light_host import LightHost

DEEP = "a { b: url(/c.png) }\n" + "a {" * 3000


@pytest.mark.parametrize("css", [DEEP, "\na { --b: " + "calc(" * 3000, "\n" + "a, b {" * 40])
def test_python_calls_name_the_file_and_line(adopt, css):
    design = adopt({"index.html": '<link rel="stylesheet" href="a.css"><p>', "a.css": css})
    for call in (design.styling.extract_tokens, design.knobs.all, lambda: design.element("p").rules):
        with pytest.raises(InvalidInputError, match=r"a\.css cannot be read. CSS is nested too deeply at line 2"):
            call()


def test_values_skins_and_captures_are_refused_too(ws, adopt):
    design = adopt({"index.html": f"<p>Hi</p><style>{DEEP}</style>"})
    for call in (
        lambda: design.styling.set_tokens({"--a": "(" * 3000 + ")" * 3000}),
        lambda: ws.skins.import_bytes(b":root { --bg: " + b"(" * 3000, "Deep"),
        design.capture,
    ):
        with pytest.raises(InvalidInputError, match="nested too deeply"):
            call()


def test_the_route_answers_with_the_cause(adopt, monkeypatch):
    design = adopt({"index.html": f"<style>{DEEP}</style>", "a.css": DEEP})
    host = LightHost()
    monkeypatch.setenv(grants.REGISTRY_VARIABLE, host.registry)
    try:
        files = f"{host.url}design-studio/_files/{grants.mint(grant_for(design))}/"
        for path, destination in (("index.html", "iframe"), ("a.css", "style")):
            answer = httpx.get(files + path, headers={"Sec-Fetch-Dest": destination}, trust_env=False)
            assert (answer.status_code, "nested too deeply" in answer.text) == (422, True)
    finally:
        host.close()
