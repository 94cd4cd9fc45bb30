"""Checks pages with no model, and ties each fault to its line."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import TypeAdapter

from ...data.markup import reads_data, typed_figures
from ...data.stored import read_schema
from ...source.cascade import page_rules
from ...source.html import Html, describe, parse_html
from ...source.references import html_splices, resolve, rewrite_css
from ...source.text import Lines, Text
from ..findings import Finding
from .colours import literal_colours
from .process import headless
from .scene import Scene, own_path
from .verdicts import SharedVerdicts

CANNOT_TELL = "cannot-tell"
ELEMENTS_A_SECOND = 400
"""What axe-core gets through on a busy machine. A long page is given that time on top of the timeout."""
RULE_NAMES = {
    "color-contrast": "contrast",
    "image-alt": "missing-alt",
    "input-image-alt": "missing-alt",
    "role-img-alt": "missing-alt",
    "svg-img-alt": "missing-alt",
    "area-alt": "missing-alt",
    "target-size": "tap-target",
}


@dataclass(frozen=True)
class Observation:
    """What js/src/probe reports. A `link` is only a candidate: whether its file exists is settled here."""

    kind: Literal["fault", "link", "asset", "script"]
    rule: str
    message: str
    source: int = 0
    path: tuple[int, ...] | None = None
    address: str = ""
    line: int = 0


_OBSERVATIONS = TypeAdapter(list[Observation])


def check(scenes: Sequence[tuple[str, Scene]]) -> list[Finding]:
    """Check each scene, named by its viewport. A fault that several of them show is listed once."""

    async def visit_all() -> list[list[Finding]]:
        verdicts = SharedVerdicts()
        visits = [asyncio.ensure_future(_visit(scene, verdicts)) for _, scene in scenes]
        try:
            return await asyncio.gather(*visits)
        finally:
            for visit in visits:
                visit.cancel()

    merged: dict[object, Finding] = {}
    seen = zip(scenes, headless().run(visit_all()), strict=True)
    usual: set[object] = set()
    for (viewport, scene), findings in sorted(seen, key=lambda it: (it[0][1].site.state != "real", -it[0][1].size[0])):
        for finding in findings:
            place = (finding.rule, finding.file, finding.line, finding.subject)
            key: object = (*place, finding.path)
            if (state := scene.site.state) == "real":
                usual.add(place)
            elif place in usual:
                continue
            else:  # Each repeated row would report it again.
                key = (*place, state)
                finding = replace(finding, state=state, message=f"In the data state “{state}”: {finding.message}")
            viewports = (*(merged[key].viewports if key in merged else ()), viewport)
            merged[key] = replace(finding, viewport=viewport, viewports=tuple(dict.fromkeys(viewports)))
    return sorted(merged.values(), key=lambda finding: (finding.file, finding.line, finding.rule))


async def _visit(scene: Scene, verdicts: SharedVerdicts) -> list[Finding]:
    page = parse_html(scene.site.read(scene.path) or b"")
    async with headless().tab(scene.path, more_seconds=min(len(page.elements) // ELEMENTS_A_SECOND, 120)) as tab:
        await tab.show(scene, whole=True)
        faults = await verdicts.faulty_situations(tab, scene.site.root)
        observations, missing = _OBSERVATIONS.validate_json(await tab.probe("inspect", faults)), set(tab.missing)
    linked = {own_path(seen.address) for seen in observations if seen.kind == "link"}
    dead = {file for file in linked if file is not None and not _leads_somewhere(scene, file)}
    found = [_finding(scene, page, s) for s in observations if s.kind != "link" or own_path(s.address) in dead]
    missing -= {finding.subject for finding in found if finding.rule == "broken-asset"}
    found += _typed_figures(scene, page)
    return [*found, *_missing_files(scene, page, missing), *literal_colours(page, scene.path, scene.site.read)]


def _typed_figures(scene: Scene, page: Html) -> Iterator[Finding]:
    bound = read_schema(scene.site.root) and reads_data(scene.site.read, scene.path)
    for node, figure in typed_figures(page) if bound else ():
        message = f"{figure} is typed in, so it will not follow the data. Bind it, or mark it data-nb-static."
        line = page.lines.line(page.outer(node)[0])
        yield Finding("typed-figure", message, scene.path, line, scene.path, element=describe(node), subject=figure)


def _finding(scene: Scene, page: Html, seen: Observation) -> Finding:
    file, message = own_path(seen.address), seen.message[:400]
    if seen.kind == "script":
        line = seen.line if file else 1
        return Finding(seen.rule, message, file or scene.path, max(line, 1), scene.path, subject=message)
    node = page.elements[seen.source if 0 <= seen.source < len(page.elements) else 0]
    subject = f"{describe(node)} {'' if node.tag in ('html', 'body') else ' '.join(node.text.split())[:40]}"
    if seen.kind == "link":
        message, subject = f"It leads to {file}, which the design does not have.", str(file)
    elif seen.kind == "asset":
        subject = file or seen.address[:200]
        absent = "does not exist" if file else "is outside the design and could not be loaded"
        message = f"{subject} {'is not a readable image' if file and scene.site.read(file) else absent}."
    line, rule = page.lines.line(page.outer(node)[0]), RULE_NAMES.get(seen.rule, seen.rule)
    return Finding(rule, message, scene.path, line, scene.path, element=describe(node), path=seen.path, subject=subject)


def _leads_somewhere(scene: Scene, path: str) -> bool:
    files = [f"{path}index.html"] if not path or path.endswith("/") else [path, f"{path}/index.html"]
    return any(scene.site.read(file) is not None for file in files)


def _missing_files(scene: Scene, page: Html, missing: set[str]) -> Iterator[Finding]:
    places = _references(scene, page) if missing else {}
    for path in sorted(missing):
        file, line = places.get(path) or _mention(scene, page, path)
        yield Finding("broken-asset", f"{path} does not exist.", file, line, scene.path, subject=path)


def _references(scene: Scene, page: Html) -> Mapping[str | None, tuple[str, int]]:
    """Where the page or its stylesheets first name each file."""
    places: dict[str | None, tuple[str, int]] = {}
    named: list[str] = []

    def note(address: str) -> str:
        named.append(address)
        return address

    def place(file: str, text: str, lines: Lines, start: int) -> None:
        for address in named:
            if (path := resolve(address, file)) not in places:
                places[path] = file, lines.line(max(start, text.find(address, start)))
        named.clear()

    def in_element(start: int, address: str) -> str:
        note(address)
        place(scene.path, page.text, page.lines, start)
        return address

    list(html_splices(page, lambda element, address: in_element(page.outer(element)[0], address)))
    sheets = {rule.file for rule in page_rules(page, scene.path, scene.site.read)} - {scene.path}
    for sheet in sorted(sheets):
        rewrite_css(text := Text.decode(scene.site.read(sheet) or b"").value, note)
        place(sheet, text, Lines(text), 0)
    return places


def _mention(scene: Scene, page: Html, path: str) -> tuple[str, int]:
    """A script asked for it: the first line of a script that has its name."""
    scripts = (resolve(script.attr("src") or "", scene.path) for script in page.select("script[src]"))
    for file in filter(None, [*scripts, scene.path]):
        text = Text.decode(scene.site.read(file) or b"").value
        if (offset := text.find(path.rpartition("/")[2])) >= 0:
            return file, Lines(text).line(offset)
    return scene.path, 1
