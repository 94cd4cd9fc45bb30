// Shows the page with other tokens, and as a style would first prepare it. Its markup and its files stay as they are.
import { fontFace } from "../../protocol/fontFace";
import type { PreviewFace, TourCopy } from "../../protocol/generated";
import { handle } from "../channel";
import { started } from "../data";
import { adopt } from "../sheets";

declare module "../../protocol/frame" {
  interface FrameCalls {
    /** Null ends it. */
    tryTokens(tokens: Record<string, string> | null): void;
    /** Fonts for the tokens that are being tried. They go when the trial ends. */
    tryFonts(faces: PreviewFace[]): void;
    /** Makes the page's fixed colours use tokens. Null puts them back. */
    tryCopy(copy: TourCopy | null): void;
    /** The values that the page itself gives these tokens, under whatever theme is in force. */
    ownTokens(names: string[]): Record<string, string>;
  }
}

const sheet = new CSSStyleSheet();

const added = new CSSStyleSheet();
let undo: (() => void)[] = [];

function* styleRules(parent: CSSStyleSheet | CSSRule): Generator<CSSStyleRule> {
  if (parent instanceof CSSStyleRule) yield parent;
  const holder = parent instanceof CSSImportRule ? parent.styleSheet : parent;
  for (const rule of holder ? readable(holder) : []) yield* styleRules(rule);
}

function readable(holder: CSSStyleSheet | CSSRule): Iterable<CSSRule> {
  try {
    return (holder as CSSGroupingRule).cssRules ?? [];
  } catch {
    return []; // Another site's sheet cannot be read.
  }
}

/** Changes rules in place, which keeps the cascade. The browser's own spelling of a rule tells which it is. */
function change(rules: TourCopy["rules"]): void {
  const scratch = new CSSStyleSheet();
  const spelling = (rule: CSSStyleRule) => `${rule.selectorText}{${rule.style.cssText}`;
  const changes = new Map<string, TourCopy["rules"][number]>();
  for (const changed of rules) {
    scratch.replaceSync(`${changed.selector}{${changed.before}}`);
    for (const rule of styleRules(scratch)) changes.set(spelling(rule), changed);
  }
  for (const rule of [...document.styleSheets].flatMap((own) => [...styleRules(own)])) {
    const changed = changes.get(spelling(rule));
    if (!changed) continue;
    rule.style.cssText = changed.after;
    undo.push(() => (rule.style.cssText = changed.before));
  }
}

/** A layer yields to the page's own layers only if it is named before them. */
function nameLayerFirst(): void {
  const first = [...document.styleSheets].find((own) => [...readable(own)].length);
  const statement = first?.cssRules[first.insertRule("@layer style-defaults;")];
  undo.push(() => first && first.cssRules[0] === statement && first.deleteRule(0));
}

handle("tryCopy", (copy) => {
  for (const step of undo) step();
  undo = [];
  added.replaceSync(copy?.css ?? "");
  adopt(added, Boolean(copy?.css));
  if (copy?.rules.length) change(copy.rules);
  if (copy?.css) nameLayerFirst();
});

handle("ownTokens", (names) => {
  sheet.disabled = true;
  const computed = getComputedStyle(document.body);
  const values = names.map((name) => [name, computed.getPropertyValue(name)]);
  sheet.disabled = false;
  return Object.fromEntries(values);
});

const fonts = new Map<string, FontFace>();

handle("tryFonts", (faces) => {
  for (const face of faces) {
    const key = [face.family, face.style, face.range].join();
    const font = fonts.get(key) ?? fontFace(face, face.family);
    fonts.set(key, font);
    document.fonts.add(font);
  }
});

handle("tryTokens", (tokens) => {
  if (!tokens) for (const font of fonts.values()) document.fonts.delete(font);
  sheet.replaceSync(":root:root, :root body {}");
  const { style } = sheet.cssRules[0] as CSSStyleRule;
  for (const [name, value] of Object.entries(tokens ?? {})) style.setProperty(name, value, "important");
  adopt(sheet, tokens !== null);
  started?.restyled();
});
