import "@xterm/xterm/css/xterm.css";
import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import type { Studio } from "../../shared";
import { text } from "./text";

/** A slow or hidden tab must not pile up output without end, so it keeps only the newest. */
const MAX_UNDRAWN = 300_000;
const PIECE = 32_000;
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
  let [expected, undrawn, drawing] = [-1, "", false];

  function open() {
    expected = -1;
    studio.kernel.call("terminal_open", size()).catch(hooks.failed);
  }

  function draw() {
    const piece = undrawn.slice(0, PIECE);
    undrawn = undrawn.slice(PIECE);
    drawing = Boolean(piece);
    if (piece) xterm.write(piece, draw);
  }

  function add(output: string, skipped: boolean) {
    // The first character cancels an escape sequence that was cut short.
    const gap = `\x18\x1b[0m\r\n\x1b[2m${text.skipped}\x1b[0m\r\n`;
    undrawn += skipped ? gap + output : output;
    if (undrawn.length > MAX_UNDRAWN) undrawn = gap + undrawn.slice(-PIECE);
    if (!drawing) draw();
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
    if (event.number === 0) undrawn = "\x1bc";
    else if (event.number !== expected) return expected < 0 ? undefined : open();
    expected = event.number + 1;
    add(event.text, event.skipped);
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
      undrawn = "";
      xterm.dispose();
    },
  };
}
