// Builds studio.js, frame.js, probe.js, axe.js and one chunk per *.lazy.ts(x) file into the folder given or the package.
// The fonts and icons of resources.mjs go there too.
//
// `import "each:./panels/*/index.tsx"` imports every match, so features register without a shared list. With a
// pattern for JSON files, its default export is the list of their contents.
// `import("./x.lazy")` yields only the chunk's name; `studio.load` fetches the chunk over the comm. A chunk is loaded
// from a blob, where imports cannot resolve, so it gets Preact and shared.ts through a `require` from the Studio.
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { copiedState, crossPanelImports } from "./boundaries.mjs";
import { OUTLINE_PACKAGES, outlines, plotlyOutlines } from "./outlines.mjs";
import { fontFiles, iconFiles } from "./resources.mjs";

const here = import.meta.dirname;
const out = path.resolve(process.argv[2] ?? path.join(here, "../design_studio_nb/static"));
const sources = (await readdir(path.join(here, "src"), { recursive: true })).map((f) => path.join(here, "src", f));
const packages = new Set(OUTLINE_PACKAGES);
const duckdb = path.join(here, "node_modules/@duckdb/duckdb-wasm/dist");

const chunkName = (file) =>
  `${path.basename(path.dirname(file))}-${path.basename(file).replace(/\.lazy(\.tsx?)?$/, "")}`;

function matches(file, pattern) {
  const [parts, wanted] = [file.split(path.sep), pattern.split(path.sep)];
  const fits = (part, want) => (want.startsWith("*") ? part.endsWith(want.slice(1)) : part === want);
  return parts.length === wanted.length && wanted.every((want, index) => fits(parts[index], want));
}

const conventions = {
  name: "conventions",
  setup(builder) {
    builder.onResolve({ filter: /^each:/ }, (args) => ({
      path: path.resolve(args.resolveDir, args.path.slice("each:".length)),
      namespace: "each",
    }));
    builder.onLoad({ filter: /./, namespace: "each" }, (args) => {
      const found = sources.filter((file) => matches(file, args.path)).sort();
      const quoted = found.map((file) => JSON.stringify(file));
      const lines = args.path.endsWith(".json")
        ? [
            ...quoted.map((file, n) => `import file${n} from ${file};`),
            `export default [${quoted.map((_, n) => `file${n}`)}];`,
          ]
        : quoted.map((file) => `import ${file};`);
      return { contents: lines.join("\n"), resolveDir: here };
    });
    builder.onResolve({ filter: /\.lazy$/ }, (args) => ({
      path: chunkName(path.resolve(args.resolveDir, args.path)),
      namespace: "lazy",
    }));
    builder.onLoad({ filter: /./, namespace: "lazy" }, (args) => ({ contents: `export const chunk = "${args.path}"` }));
  },
};

const sharedWithStudio = {
  name: "shared",
  setup(builder) {
    builder.onResolve({ filter: /^(preact|@preact\/signals)(\/.*)?$/ }, (args) => ({
      path: args.path,
      external: true,
    }));
    builder.onResolve({ filter: /^\..*\/shared$/ }, () => ({ path: "shared", external: true }));
  },
};

/** Lucide has 2,000 files, which each chunk would read again. It is joined once, and still shakes down to what is used. */
const joinedLucide = {
  name: "lucide",
  setup(builder) {
    builder.onResolve({ filter: /^lucide$/ }, ({ path }) => ({ path, namespace: "joined" }));
    builder.onLoad({ filter: /./, namespace: "joined" }, () => ({ contents: lucide.js }));
  },
};

async function bundle(entry, format, plugins = [], supported = {}) {
  const result = await build({
    entryPoints: [entry],
    absWorkingDir: here,
    outdir: "out",
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    format,
    target: ["chrome120", "firefox128", "safari17.4"],
    supported,
    // The package's own map of this name points to a file that it does not have.
    alias: { "@duckdb/duckdb-wasm/blocking": path.join(duckdb, "duckdb-browser-blocking.mjs") },
    legalComments: "none",
    plugins: [...plugins, conventions, outlines, joinedLucide],
  });
  for (const input of Object.keys(result.metafile.inputs)) {
    const folder = input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/);
    if (folder) packages.add(path.resolve(here, folder[0]));
  }
  const text = (suffix) => result.outputFiles.find((file) => file.path.endsWith(suffix))?.text ?? "";
  const modules = Object.keys(result.metafile.inputs).filter((input) => /^src\/.*\.tsx?$/.test(input));
  return { js: text(".js"), css: JSON.stringify(text(".css")), modules };
}

async function notice(folder) {
  const { name, version, license } = JSON.parse(await readFile(path.join(folder, "package.json"), "utf8"));
  const file = (await readdir(folder)).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} ${version} (${license})\n\n${file ? await readFile(path.join(folder, file), "utf8") : ""}`;
}

/** DuckDB as an exported file holds it. Packing takes seconds, so it is kept until the packages are installed again. */
async function packedDuckDB() {
  const kept = path.join(duckdb, "duckdb-eh.wasm.gz.base64");
  return readFile(kept).catch(async () => {
    const packed = gzipSync(await readFile(path.join(duckdb, "duckdb-eh.wasm"))).toString("base64");
    await writeFile(kept, packed);
    return packed;
  });
}

const lucide = await bundle("node_modules/lucide/dist/esm/iconsAndAliases.mjs", "esm");
const files = await plotlyOutlines();
const studio = await bundle("src/studio/main.tsx", "esm");
files["studio.js"] = `const STUDIO_CSS=${studio.css};${studio.js}`;
const design = await bundle("src/design/main.ts", "esm");
files["design.js"] = `const STUDIO_CSS=${design.css};${design.js}`;
files["voila/static/main.js"] = `const STUDIO_CSS=${design.css};${(await bundle("src/voila/main.ts", "iife")).js}`;
for (const file of sources.filter((source) => matches(source, path.join(here, "src/voila/template/*")))) {
  files[`voila/${path.basename(file)}`] = await readFile(file);
}
for (const name of ["loader", "standalone"]) files[`${name}.js`] = (await bundle(`src/${name}/main.ts`, "iife")).js;
// It goes into pages as one line, so that their scripts keep their line numbers. Only a template holds a line break.
files["frame.js"] = (await bundle("src/frame/main.ts", "iife", [], { "template-literal": false })).js.trim();
files["duckdb.js"] = (await bundle("src/standalone/engine/main.ts", "cjs")).js;
files["duckdb.wasm.gz.base64"] = await packedDuckDB();
const data = await bundle("src/data/main.ts", "cjs");
files["data.js"] = `const STUDIO_CSS=${data.css};${data.js}`;
files["charts.js"] = (await bundle("src/charts/main.ts", "cjs")).js;
files["probe.js"] = (await bundle("src/probe/main.ts", "iife")).js;
const axe = path.join(here, "node_modules/axe-core");
files["axe.js"] = await readFile(path.join(axe, "axe.min.js"), "utf8");
packages.add(axe);
const modulesByBundle = { "studio.js": studio.modules };
for (const file of sources.filter((source) => /\.lazy\.tsx?$/.test(source))) {
  const { js, css, modules } = await bundle(file, "cjs", [sharedWithStudio]);
  modulesByBundle[chunkName(file)] = modules;
  files[`chunks/${chunkName(file)}.js`] = `export const css=${css};export default (require,module)=>{${js}}`;
}
const violations = [...copiedState(modulesByBundle), ...crossPanelImports(sources)];
if (violations.length) {
  console.error(violations.join("\n"));
  process.exit(1);
}
files["THIRD-PARTY-NOTICES.txt"] = (await Promise.all([...packages].sort().map(notice))).join("\n\n");
Object.assign(files, await fontFiles(), await iconFiles());

await rm(out, { recursive: true, force: true });
for (const folder of new Set(Object.keys(files).map(path.dirname))) {
  await mkdir(path.join(out, folder), { recursive: true });
}
await Promise.all(Object.entries(files).map(([name, text]) => writeFile(path.join(out, name), text)));
