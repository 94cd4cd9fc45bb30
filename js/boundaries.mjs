// The two rules that build.mjs enforces. Each function returns a message for every violation.
import { readFileSync } from "node:fs";
import path from "node:path";

const here = import.meta.dirname;
const read = (file) => readFileSync(path.resolve(here, file), "utf8");

const MAKES_STATE = /\b(signal|computed|perStudio|createContext)[<(]|\bnew \w+(<.*>)?\(\)|= (\[\]|\{\})( as .*)?;/s;

/** Whether a module has a top-level `let`, signal or empty container, or registers a feature. The source is formatted,
 * so a top-level statement is one that starts in the first column. What follows an arrow runs later, and is skipped. */
function holdsState(source) {
  return source.split(/^(?:export )?(?=[a-z/])/m).some((statement) => {
    if (/^(let |var |register\()/.test(statement)) return true;
    return statement.startsWith("const ") && MAKES_STATE.test(withoutFunctions(statement));
  });
}

/** An arrow inside angle brackets belongs to a type, such as `signal<() => void>`. */
const withoutFunctions = (statement) => statement.replace(/<[^<>\n]*=>[^<>\n]*>/g, "<>").split("=>")[0];

/** A chunk has its own copy of each module that it bundles, and two copies of a module's state would disagree. */
export function copiedState(modulesByBundle) {
  const pairs = Object.entries(modulesByBundle).flatMap(([bundle, files]) => files.map((file) => ({ bundle, file })));
  return [...new Set(pairs.map(({ file }) => file))].flatMap((file) => {
    const bundles = pairs.filter((pair) => pair.file === file).map(({ bundle }) => bundle);
    if (bundles.length < 2 || !holdsState(read(file))) return [];
    return `${file} holds state, but is copied into ${bundles.join(" and ")}. Reach it through shared.ts, a service or props.`;
  });
}

/** Reads the source rather than the bundles, so that imports of types and of chunks count too. */
export function crossPanelImports(sources) {
  const panels = path.join(here, "src/studio/panels") + path.sep;
  const panelOf = (file) => (file.startsWith(panels) ? file.slice(panels.length).split(path.sep)[0] : undefined);
  return sources
    .filter((file) => panelOf(file) && /\.(tsx?|css)$/.test(file))
    .flatMap((file) =>
      [...read(file).matchAll(/\b(?:from|import)[ (]"(\.[^"]*)"/g)].flatMap(([, specifier]) => {
        const other = panelOf(path.resolve(path.dirname(file), specifier));
        if (!other || other === panelOf(file)) return [];
        return `${path.relative(here, file)} imports from the ${other} panel. Use a service or slot of the registry, or ui/.`;
      }),
    );
}
