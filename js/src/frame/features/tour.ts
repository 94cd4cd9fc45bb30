// Shows the page with other tokens, without touching its markup or its stylesheets.
import { fontFace } from "../../protocol/fontFace";
import type { PreviewFace } from "../../protocol/generated";
import { handle } from "../channel";
import { adopt } from "../sheets";

declare module "../../protocol/frame" {
  interface FrameCalls {
    /** Null ends it. */
    tryTokens(tokens: Record<string, string> | null): void;
    /** Fonts for the tokens that are being tried. They go when the trial ends. */
    tryFonts(faces: PreviewFace[]): void;
    /** The values that the page itself gives these tokens, under whatever theme is in force. */
    ownTokens(names: string[]): Record<string, string>;
  }
}

const sheet = new CSSStyleSheet();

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
});
