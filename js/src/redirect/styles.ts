// Files named by styles that appear while the page runs. The browser parses them, and this reads what it serialises.
import type { Redirect } from "./redirect";

const SERIALISED_URL = /url\(\s*(["']?)([^"')]+)\1\s*\)/g;

export function localiseStyle(redirect: Redirect, style: CSSStyleDeclaration, base?: string): void {
  const paths = [...style.cssText.matchAll(SERIALISED_URL)].flatMap(
    (match) => redirect.pathOf(match[2] as string, base) ?? [],
  );
  if (!paths.length) return;
  redirect.withFiles(paths, () => {
    const text = style.cssText.replace(SERIALISED_URL, (whole, _, address: string) => {
      const path = redirect.pathOf(address, base);
      return path !== null && paths.includes(path) ? `url("${redirect.target(address, path)}")` : whole;
    });
    if (text !== style.cssText) style.cssText = text;
  });
}

function localiseRules(redirect: Redirect, rules: Iterable<CSSRule>, base?: string): void {
  for (const rule of rules) {
    if (rule instanceof CSSImportRule && redirect.pathOf(rule.href, base) !== null) {
      redirect.unsupported(`A style that a script added imports ${rule.href}. Link that file instead.`);
    }
    if ("style" in rule) localiseStyle(redirect, rule.style as CSSStyleDeclaration, base);
    if ("cssRules" in rule) localiseRules(redirect, rule.cssRules as CSSRuleList, base);
  }
}

export function localise(redirect: Redirect, sheet: CSSStyleSheet): void {
  localiseRules(redirect, sheet.cssRules);
}

export function emulateSheets(redirect: Redirect): void {
  const { insertRule, replaceSync, replace } = CSSStyleSheet.prototype;
  Object.assign(CSSStyleSheet.prototype, {
    insertRule(this: CSSStyleSheet, rule: string, index?: number) {
      const place = insertRule.call(this, rule, index);
      const linked = this.ownerNode instanceof HTMLLinkElement ? this.ownerNode.href : undefined;
      if (String(rule).includes("url(")) localiseRules(redirect, [this.cssRules[place] as CSSRule], linked);
      return place;
    },
    replaceSync(this: CSSStyleSheet, text: string) {
      replaceSync.call(this, text);
      localise(redirect, this);
    },
    async replace(this: CSSStyleSheet, text: string) {
      localise(redirect, await replace.call(this, text));
      return this;
    },
  });
}
