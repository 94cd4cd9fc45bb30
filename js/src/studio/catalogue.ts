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

const KERNEL_AREA = "language.kernel.";

/** Translate a name of the kernel's, such as a style's. One that a person chose is not listed, and stays. */
export const kernelName = (name: string): string => translations.value[KERNEL_AREA + name] ?? name;

/** Translate a label that the kernel wrote or stored in English. Its English, with {placeholders}, is the key. */
export function fromKernel(label: string): string {
  if (kernelName(label) !== label) return kernelName(label);
  for (const [key, translation] of Object.entries(translations.value)) {
    if (!key.startsWith(KERNEL_AREA) || !key.includes("{")) continue;
    const literal = key.slice(KERNEL_AREA.length).replace(/[.?()]/g, "\\$&");
    const found = label.match(`^${literal.replace(/\{(\w+)\}/g, "(?<$1>.+?)")}$`);
    if (found) return fill(translation, { ...found.groups, style: kernelName(found.groups?.style ?? "") });
  }
  return label;
}
