// The fonts and icons that designs can use, taken from their npm packages with their licences.
import { readdir, readFile } from "node:fs/promises";
import path from "node:path";

const modules = path.join(import.meta.dirname, "node_modules");

/** Each id is a package of @fontsource-variable. */
const FONTS = {
  sans: `archivo dm-sans figtree geist ibm-plex-sans inter jost manrope nunito outfit public-sans source-sans-3
    space-grotesk work-sans`,
  serif: "bitter cormorant eb-garamond fraunces lora newsreader playfair-display source-serif-4",
  display: "bricolage-grotesque caveat fredoka orbitron oswald pixelify-sans syne",
  mono: "geist-mono jetbrains-mono source-code-pro",
};
const SCRIPTS = /^(latin|cyrillic|greek|vietnamese|hebrew)(-ext)?$/;

async function facesOf(folder, id) {
  const sheets = (await readdir(folder)).filter((name) => /^wght(-italic)?\.css$/.test(name));
  const css = (
    await Promise.all(
      sheets
        .sort()
        .reverse()
        .map((name) => readFile(path.join(folder, name), "utf8")),
    )
  ).join("");
  const faces = css.match(/@font-face\s*\{[^}]*\}/g).map((rule) => {
    const value = (name) => rule.match(new RegExp(`${name}:\\s*([^;]+);`))[1];
    const [, file, subset] = rule.match(new RegExp(`files/(${id}-(.+?)-wght-\\w+\\.woff2)`));
    const range = value("unicode-range").replaceAll(" ", "");
    return { file, subset, style: value("font-style"), weight: value("font-weight"), range };
  });
  return {
    family: css.match(/font-family: '(.+) Variable'/)[1],
    faces: faces.filter(({ subset }) => SCRIPTS.test(subset)),
  };
}

/** Contents by their path in the static folder. */
export async function fontFiles() {
  const [files, index] = [{}, []];
  for (const [kind, ids] of Object.entries(FONTS)) {
    for (const id of ids.split(/\s+/)) {
      const folder = path.join(modules, "@fontsource-variable", id);
      const { family, faces } = await facesOf(folder, id);
      index.push({ id, family, kind, faces });
      files[`fonts/${id}/LICENSE.txt`] = await readFile(path.join(folder, "LICENSE"));
      for (const { file } of faces) files[`fonts/${id}/${file}`] = await readFile(path.join(folder, "files", file));
    }
  }
  return { ...files, "fonts/index.json": JSON.stringify(index) };
}

export async function iconFiles() {
  const read = (name) => readFile(path.join(modules, "lucide-static", name), "utf8");
  const tags = JSON.parse(await read("tags.json"));
  const shapes = {};
  // The folder also has each icon under its former names, which are the ones that models tend to know.
  for (const file of await readdir(path.join(modules, "lucide-static/icons"))) {
    const inside = (await read(`icons/${file}`)).match(/<svg[^>]*>(.*)<\/svg>/s)[1];
    shapes[path.basename(file, ".svg")] = inside.trim().replace(/\s*\/>\s*/g, "/>");
  }
  return { "icons/index.json": JSON.stringify({ shapes, tags }), "icons/LICENSE.txt": await read("LICENSE") };
}
