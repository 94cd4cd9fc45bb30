// UI text lives in each feature's text.ts and *.text.ts files, so that a lazy chunk carries only its own.
import { signal } from "@preact/signals";

/** Text in another language, by "area.key". What it lacks stays English. */
export const translations = signal<Record<string, string>>({});

export function catalogue<Texts extends Record<string, string>>(area: string, english: Texts): Texts {
  return new Proxy(english, { get: (_, key: string) => translations.value[`${area}.${key}`] ?? english[key] });
}

/** Put values in a text's {placeholders}. */
export function fill(text: string, values: Record<string, string | number>): string {
  return text.replace(/\{(\w+)\}/g, (whole, name) => String(values[name] ?? whole));
}
