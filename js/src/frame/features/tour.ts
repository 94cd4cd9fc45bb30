// Shows the page with other tokens, without touching its markup or its stylesheets.
import { handle } from "../channel";

declare module "../../protocol/frame" {
  interface FrameCalls {
    /** Null ends it. */
    tryTokens(tokens: Record<string, string> | null): void;
  }
}

const sheet = new CSSStyleSheet();

handle("tryTokens", (tokens) => {
  sheet.replaceSync(":root:root, :root body {}");
  const { style } = sheet.cssRules[0] as CSSStyleRule;
  for (const [name, value] of Object.entries(tokens ?? {})) style.setProperty(name, value, "important");
  const others = document.adoptedStyleSheets.filter((other) => other !== sheet);
  document.adoptedStyleSheets = tokens ? [...others, sheet] : others;
});
