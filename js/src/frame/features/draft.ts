// Shows a page while an agent writes it, through the browser's own streaming parser.
import { encodePath } from "../../protocol/addresses";
import { handle } from "../channel";
import { loader, root } from "../page";

declare module "../../protocol/frame" {
  interface FrameCalls {
    /** With a path, start a draft of that file. Without, add to it. */
    draft(piece: { path?: string; text: string }): void;
  }
}

handle("draft", ({ path, text }) => {
  if (path !== undefined) {
    const base = loader ? "" : `<base href="${root + encodePath(path)}">`;
    loader?.rebase(path);
    document.open();
    // Half a page cannot run its own scripts. Those from a CDN may be what styles it.
    document.write(`<!doctype html><meta http-equiv="Content-Security-Policy" content="script-src https:">${base}`);
  }
  document.write(text);
});
