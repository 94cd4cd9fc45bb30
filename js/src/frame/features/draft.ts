// Shows a page while an agent writes it, through the browser's own streaming parser.
import { handle } from "../channel";
import { root } from "../page";

declare module "../../protocol/frame" {
  interface FrameCalls {
    /** With a path, start a draft of that file. Without, add to it. */
    draft(piece: { path?: string; text: string }): void;
  }
}

handle("draft", ({ path, text }) => {
  if (path !== undefined) {
    const base = root + path.split("/").map(encodeURIComponent).join("/");
    document.open();
    // Half a page cannot run its own scripts. Those from a CDN may be what styles it.
    document.write(
      `<!doctype html><meta http-equiv="Content-Security-Policy" content="script-src https:"><base href="${base}">`,
    );
  }
  document.write(text);
});
