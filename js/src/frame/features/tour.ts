// Shows the page with other tokens, without touching its markup or its stylesheets.
import { handle } from "../channel";
import { adopt } from "../sheets";

declare module "../../protocol/frame" {
  interface FrameCalls {
    /** Null ends it. */
    tryTokens(tokens: Record<string, string> | null): void;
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

handle("tryTokens", (tokens) => {
  sheet.replaceSync(":root:root, :root body {}");
  const { style } = sheet.cssRules[0] as CSSStyleRule;
  for (const [name, value] of Object.entries(tokens ?? {})) style.setProperty(name, value, "important");
  adopt(sheet, tokens !== null);
});
