"""Every text has its Chinese in the same folder, with the same placeholders, and none is left over."""

import json
import re
import subprocess
from pathlib import Path

from design_studio_nb.agent.settings_form import SettingsForm
from design_studio_nb.styles.atlas import atlas

JS = Path(__file__).parents[2] / "js"
STUDIO = JS / "src/studio"
# Runs the real text files, with a `catalogue` that only takes notes.
COLLECT = """
import { build } from "esbuild";
const noting = (builder) =>
  builder.onResolve({ filter: /\\/(shared|catalogue)$/ }, () => ({ path: "x", external: true }));
const { outputFiles } = await build({
  stdin: { contents: process.argv.slice(1).map((file) => `import "./${file}";`).join(""), resolveDir: "." },
  bundle: true, write: false, format: "cjs", plugins: [{ name: "noting", setup: noting }],
});
const found = [];
const catalogue = (area, texts) => found.push([area, texts]);
new Function("require", outputFiles[0].text)(() => ({ catalogue }));
console.log(JSON.stringify(found));
"""


def flatten(areas):
    assert len(dict(areas)) == len(areas), "Two catalogues have the same name."
    return {f"{area}.{key}": text for area, texts in areas for key, text in texts.items()}


def english():
    files = [file.relative_to(JS).as_posix() for name in ("text.ts", "*.text.ts") for file in STUDIO.rglob(name)]
    command = ["node", "--input-type=module", "-e", COLLECT, *files]
    texts = flatten(json.loads(subprocess.run(command, cwd=JS, stdout=subprocess.PIPE, check=True).stdout))
    for setting in SettingsForm().form():
        texts |= {
            f"settings.field.{setting.name}": setting.title,
            f"settings.about.{setting.name}": setting.description,
        }
        if setting.name != "language":
            texts |= {f"settings.choice.{choice}": choice for choice in setting.choices if isinstance(choice, str)}
    return texts


def shape(text):
    return bool(text), sorted(re.findall(r"\{\w+\}", text))


def test_the_chinese_matches_the_english_key_for_key():
    areas = []
    for file in [*STUDIO.glob("*/zh-CN.json"), *STUDIO.glob("panels/*/zh-CN.json")]:
        found = json.loads(file.read_bytes())
        assert {area.split(".")[0] for area in found} == {file.parent.name}, "A catalogue is named after its folder."
        areas += found.items()
    labels = {f"language.kernel.{label}": label for label in dict(areas)["language.kernel"]}
    chinese, texts = flatten(areas), english() | labels
    assert {
        "untranslated": {key: texts[key] for key in texts.keys() - chinese.keys()},
        "stale": chinese.keys() - texts.keys(),
        "other placeholders": {
            key for key in texts.keys() & chinese.keys() if shape(texts[key]) != shape(chinese[key])
        },
    } == {"untranslated": {}, "stale": set(), "other placeholders": set()}


def test_each_translated_label_is_one_that_the_kernel_writes(ws):
    source = "".join(file.read_text(encoding="utf-8") for file in (JS.parent / "design_studio_nb").rglob("*.py"))
    labels = json.loads((STUDIO / "panels/language/zh-CN.json").read_bytes())["language.kernel"]
    patterns = {label: r"\{.+\}".join(map(re.escape, re.split(r"\{\w+\}", label))) for label in labels}
    names = {text for style in atlas().values() for text in (style.name, style.suits)}
    names |= {example.title for example in ws.examples()}
    assert names - labels.keys() == set()
    assert [label for label in labels.keys() - names if not re.search(f'"{patterns[label]}"', source)] == []
