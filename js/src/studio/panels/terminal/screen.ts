import "@xterm/xterm/css/xterm.css";
import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import type { Studio } from "../../kit";
import { text } from "../../text/terminal";

/** A tab in the background draws slowly, and must not pile up output without end. */
const MAX_UNDRAWN = 1_000_000;
const THEME = { background: "#16181d", foreground: "#dfe2e8", cursor: "#dfe2e8", selectionBackground: "#3b5070" };

interface Hooks {
  leave(): void;
  failed(error: Error): void;
}

/** Shows the design's terminal in an element, and keeps the two in step. */
export function attach(studio: Studio, holder: HTMLElement, hooks: Hooks) {
  const fontFamily = getComputedStyle(holder).fontFamily;
  const xterm = new Terminal({ fontFamily, fontSize: 12, lineHeight: 1.2, theme: THEME, minimumContrastRatio: 4.5 });
  const fit = new FitAddon();
  const size = () => ({ rows: Math.max(xterm.rows, 2), columns: Math.max(xterm.cols, 2) });
  let [expected, undrawn, dropped] = [-1, 0, false];

  function open() {
    expected = -1;
    studio.kernel.call("terminal_open", size()).catch(hooks.failed);
  }

  function draw(output: string, skipped: boolean) {
    if (undrawn > MAX_UNDRAWN) {
      dropped = true;
      return;
    }
    if (skipped || dropped) xterm.write(`\x18\x1b[0m\r\n\x1b[2m${text.skipped}\x1b[0m\r\n`);
    dropped = false;
    undrawn += output.length;
    xterm.write(output, () => (undrawn -= output.length));
  }

  Terminal.strings.promptLabel = text.input;
  xterm.loadAddon(fit);
  xterm.open(holder);
  xterm.onData((typed) => studio.act("terminal_type", { text: typed }));
  xterm.attachCustomKeyEventHandler((event) => {
    if (event.key === "Escape" && event.shiftKey) {
      event.preventDefault();
      hooks.leave();
      return false;
    }
    // Copying and pasting stay the browser's.
    return !(event.ctrlKey && (event.key === "v" || (event.key === "c" && xterm.hasSelection())));
  });
  const stopListening = studio.kernel.on("terminal", (event) => {
    if (event.number === 0) xterm.write("\x1bc");
    else if (event.number !== expected) return expected < 0 ? undefined : open();
    expected = event.number + 1;
    draw(event.text, event.skipped);
  });
  const observer = new ResizeObserver(() => holder.offsetHeight && fit.fit());
  observer.observe(holder);
  fit.fit();
  xterm.onResize(() => studio.act("terminal_resize", size()));
  open();

  return {
    open,
    detach() {
      observer.disconnect();
      stopListening();
      xterm.dispose();
    },
  };
}
