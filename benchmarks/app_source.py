"""Indexing an app's Kotlin source, and hovering over its screen."""

import os

from benchmarks.report import milliseconds, report, scratch, side_by_side
from design_studio_nb import Workspace
from design_studio_nb.apps.source_index.index import SourceIndex
from design_studio_nb.core.preview.grants import REGISTRY_VARIABLE
from tests.support.browser import chromium
from tests.support.light_host import LightHost, LightPage
from tests.support.phone import PACKAGE, Phone
from tests.support.sites import make_site

FILES = 2000
MOVES = 200


def kotlin(number):
    rows = "\n".join(f'        Text("Row {row}", Modifier.padding({row}.dp))' for row in range(20))
    return f"""package shop.part{number // 50}

const val TAG_{number} = "TAG_{number}"

@Composable
fun Part{number}() {{
    Column(Modifier.testTag(TAG_{number})) {{
{rows}
        Part{number + 1}()
    }}
}}
"""


def indexing(folder):
    def fresh(count, turn):
        files = {f"src/main/part{number // 50}/Part{number}.kt": kotlin(number) for number in range(count)}
        index = SourceIndex(make_site(folder / f"{count}-{turn}", files))
        return index, milliseconds(index.refresh)

    quarter, whole = side_by_side(lambda turn: fresh(FILES // 4, turn)[1], lambda turn: fresh(FILES, turn)[1], 3)
    index, _ = fresh(FILES, "last")
    report(f"Index {FILES} files, against 4 x {FILES // 4}", whole, 4 * quarter, 1.25)
    report("Refresh with no change, against the first", milliseconds(index.refresh), whole)
    (index.root / "src/main/part0/Part7.kt").write_text(kotlin(8))
    read = []
    report("Refresh with one change, against the first", milliseconds(lambda: read.extend(index.refresh())), whole)
    print(f"Files read again: {len(read)}. TAG_8 is now {index.claim('TAG_8').status}.")


def hovering(folder):
    (folder / "phone").mkdir()
    phone, host = Phone(folder / "phone"), LightHost()
    os.environ[REGISTRY_VARIABLE] = host.registry
    design = Workspace(folder).create("shop")
    phone.start()
    try:
        design.connect_android(phone.url, PACKAGE)
        with chromium() as browser:
            screen = LightPage(browser.new_page(viewport={"width": 1400, "height": 920}), host).show(design)
            screen.open_panel("App")
            box, labels = screen.ui.locator(".app-mirror img").bounding_box(), set()
            before = screen.page.evaluate("sent.length")
            for step in range(MOVES):
                screen.page.mouse.move(box["x"] + box["width"] / 3, box["y"] + box["height"] * step / MOVES)
                labels.update(screen.ui.locator(".app-label").all_text_contents())
            calls = [op for op in screen.page.evaluate("sent.map(({op}) => op)")[before:] if op != "app_poll"]
            print(f"{MOVES} moves highlighted {len(labels)} elements. Kernel calls besides timed polls: {len(calls)}.")
            screen.close()
    finally:
        design.app.disconnect()
        phone.stop()
        host.close()


if __name__ == "__main__":
    with scratch() as scratch_folder:
        indexing(scratch_folder)
        hovering(scratch_folder)
