"""The build refuses copied state and imports between panels."""

import shutil
import subprocess
from pathlib import Path

JS = Path(__file__).parents[2] / "js"
STATEFUL = {
    "variable": "export let value = 0;",
    "map": "export const value = new Map<string, () => void>();",
    "nested": 'import { signal } from "@preact/signals";\nexport const value = {\n  open: signal(false),\n};',
}
STATELESS = {"factory": "export const value = () => new Map();", "constant": 'export const value = new Set(["a"]);'}


def test_the_build_names_each_violation_and_writes_nothing(tmp_path):
    js = shutil.copytree(JS, tmp_path / "js", ignore=shutil.ignore_patterns("node_modules"))
    (js / "node_modules").symlink_to(JS / "node_modules")
    panel = js / "src/studio/panels/sample"
    panel.mkdir()
    modules = STATEFUL | STATELESS
    for name, code in modules.items():
        (panel / f"{name}.ts").write_text(code)
    exports = "".join(f'export {{ value as {name} }} from "./{name}";\n' for name in modules)
    (panel / "View.lazy.tsx").write_text(exports)
    (panel / "index.tsx").write_text(exports + 'import type { Request } from "../chat/state";\n')

    built = subprocess.run(["node", js / "build.mjs", tmp_path / "out"], capture_output=True, text=True, check=False)

    assert built.returncode == 1
    assert {line.split("sample/")[1].split(". ")[0] for line in built.stderr.splitlines()} == {
        "index.tsx imports from the chat panel",
        *(f"{name}.ts holds state, but is copied into studio.js and sample-View" for name in STATEFUL),
    }
    assert not (tmp_path / "out").exists()
