// Files named by styles that appear while the page runs. The browser parses them, and this reads what it serialises.
import { blobAddress, localPath, report, state, withFiles } from "./files";

const SERIALISED_URL = /url\(\s*(["']?)([^"')]+)\1\s*\)/g;

export function localiseStyle(style: CSSStyleDeclaration, base = state.base): void {
  const paths = [...style.cssText.matchAll(SERIALISED_URL)].flatMap((match) => localPath(match[2], base) ?? []);
  if (!paths.length) return;
  withFiles(paths, () => {
    const text = style.cssText.replace(SERIALISED_URL, (whole, _, address: string) => {
      const path = localPath(address, base);
      return path !== null && paths.includes(path) ? `url("${blobAddress(path)}${address.match(/#.*/) ?? ""}")` : whole;
    });
    if (text !== style.cssText) style.cssText = text;
  });
}

function localiseRules(rules: Iterable<CSSRule>, base: string): void {
  for (const rule of rules) {
    if (rule instanceof CSSImportRule && localPath(rule.href, base) !== null) {
      report("unsupported", `A style that a script added imports ${rule.href}. Link that file instead.`);
    }
    if ("style" in rule) localiseStyle(rule.style as CSSStyleDeclaration, base);
    if ("cssRules" in rule) localiseRules(rule.cssRules as CSSRuleList, base);
  }
}

export function localise(sheet: CSSStyleSheet): void {
  localiseRules(sheet.cssRules, state.base);
}

export function emulateSheets(): void {
  const { insertRule, replaceSync, replace } = CSSStyleSheet.prototype;
  Object.assign(CSSStyleSheet.prototype, {
    insertRule(this: CSSStyleSheet, rule: string, index?: number) {
      const place = insertRule.call(this, rule, index);
      const linked = this.ownerNode instanceof HTMLLinkElement && this.ownerNode.href;
      if (String(rule).includes("url(")) localiseRules([this.cssRules[place] as CSSRule], linked || state.base);
      return place;
    },
    replaceSync(this: CSSStyleSheet, text: string) {
      replaceSync.call(this, text);
      localise(this);
    },
    async replace(this: CSSStyleSheet, text: string) {
      localise(await replace.call(this, text));
      return this;
    },
  });
}
