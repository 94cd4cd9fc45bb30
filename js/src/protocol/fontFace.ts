import type { PreviewFace } from "./generated";

/** A face that the kernel sent, ready for `document.fonts`. It loads nothing, so no content policy applies to it. */
export function fontFace({ data, style, weight, range }: PreviewFace, family: string): FontFace {
  const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
  return new FontFace(family, bytes, { style, weight, ...(range && { unicodeRange: range }) });
}
