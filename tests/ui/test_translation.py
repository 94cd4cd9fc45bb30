"""Every text has its Chinese, with the same placeholders, and none is left over."""

import json
import re
import subprocess
from pathlib import Path

from design_studio_nb.agent.settings_form import SettingsForm

JS = Path(__file__).parents[2] / "js"
# Runs the real text files, with a `catalogue` that only takes notes.
COLLECT = """
import { readdirSync } from "node:fs";
import { build } from "esbuild";
const resolveDir = "src/studio/text";
const files = readdirSync(resolveDir).filter((name) => name.endsWith(".ts") && name !== "catalogue.ts");
const noting = (builder) => builder.onResolve({ filter: /\\/(kit|catalogue)$/ }, () => ({ path: "x", external: true }));
const { outputFiles } = await build({
  stdin: { contents: files.map((name) => `import "./${name}";`).join(""), resolveDir },
  bundle: true, write: false, format: "cjs", plugins: [{ name: "noting", setup: noting }],
});
const found = [];
const catalogue = (area, texts) => found.push(...Object.entries(texts).map(([key, text]) => [`${area}.${key}`, text]));
new Function("require", outputFiles[0].text)(() => ({ catalogue }));
console.log(JSON.stringify(found));
"""


def english():
    command = ["node", "--input-type=module", "-e", COLLECT]
    pairs = json.loads(subprocess.run(command, cwd=JS, stdout=subprocess.PIPE, check=True).stdout)
    texts = dict(pairs)
    assert [key for key, text in pairs if texts[key] != text] == [], "Two files give one key different texts."
    for setting in SettingsForm().form():
        texts |= {f"setting.{setting.name}": setting.title, f"settingAbout.{setting.name}": setting.description}
        if setting.name != "language":
            texts |= {f"settingChoice.{choice}": choice for choice in setting.choices if isinstance(choice, str)}
    return texts


def shape(text):
    return bool(text), sorted(re.findall(r"\{\w+\}", text))


def test_the_chinese_matches_the_english_key_for_key():
    areas = json.loads((JS / "src/studio/text/zh-CN.json").read_bytes())
    chinese, texts = {f"{area}.{key}": text for area in areas for key, text in areas[area].items()}, english()
    assert {
        "untranslated": {key: texts[key] for key in texts.keys() - chinese.keys()},
        "stale": chinese.keys() - texts.keys(),
        "other placeholders": {
            key for key in texts.keys() & chinese.keys() if shape(texts[key]) != shape(chinese[key])
        },
    } == {"untranslated": {}, "stale": set(), "other placeholders": set()}
