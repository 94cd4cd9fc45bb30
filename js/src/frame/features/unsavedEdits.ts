// Shows a direct edit before it is saved. The typing and dragging happen in the Studio, since nothing that a frame
// says may write a file.
import type { Rect } from "../../protocol/frame";
import { handle } from "../channel";
import { selectorOf } from "../describe";
import { marked } from "../marks";
import { selected } from "../selected";
import { adopt } from "../sheets";
import { asSource } from "../sources";

/** Without a selector, it is for the selected elements. */
export interface TriedStyle {
  selector?: string;
  name: string;
  value: string;
}

/** Text can share its first and last line with other elements. `start` and `end` say where, from the box's left. */
export type TextBox = Rect & { start: number; end: number };

export interface TextRun {
  part: number;
  text: string;
  box: TextBox;
  styles: Record<string, string>;
}

declare module "../../protocol/frame" {
  interface FrameCalls {
    "try-style"(style: TriedStyle | null): void;
    /** Whether something outranks the style unless it is important. That may be a sheet which the kernel cannot read. */
    outranked(style: TriedStyle): boolean;
    /** The selection's own run of text that is nearest to a point, or its first. */
    "text-run"(point: { x: number; y: number } | null): TextRun | null;
    /** Show other text in that run and return its box, or with null put the text back. */
    "try-text"(text: string | null): TextBox | null;
  }
}

const TEXT_STYLES = `color font-family font-size font-style font-weight letter-spacing line-height text-align
  text-transform white-space`.split(/\s+/);
const sheet = new CSSStyleSheet();
let tried: { node: Text; data: string } | undefined;

function useSheet(css: string): void {
  sheet.replaceSync(css);
  adopt(sheet, css !== "");
}

function rule({ selector, name, value }: TriedStyle, important: boolean): string {
  const targets = selector ?? [selected() ?? [], marked("others")].flat().map(selectorOf).join();
  return `${targets}{transition:none!important;${name}:${value}${important ? "!important" : ""}}`;
}

// In a layer, an important declaration outranks every other sheet's.
handle("try-style", (style) => useSheet(style ? `@layer design-studio{${rule(style, true)}}` : ""));

handle("outranked", (style) => {
  const element = selected() as HTMLElement | undefined;
  if (!element) return false;
  const written = element.getAttribute("style");
  const [plain, important] = [false, true].map((flag) => {
    useSheet(rule(style, flag));
    if (!style.selector) element.style.setProperty(style.name, style.value, flag ? "important" : "");
    return getComputedStyle(element).getPropertyValue(style.name);
  });
  // Reading it first makes the browser write it out, so that removing it leaves no empty attribute.
  if (element.getAttribute("style") !== written) {
    if (written === null) element.removeAttribute("style");
    else element.setAttribute("style", written);
  }
  return plain !== important;
});

function rangeOf(node: Text): Range {
  const range = document.createRange();
  range.selectNodeContents(node);
  return range;
}

function boxOfText(node: Text): TextBox {
  const range = rangeOf(node);
  const lines = [...range.getClientRects()];
  const { x, y, width, height } = range.getBoundingClientRect();
  const start = node.previousSibling ? (lines[0]?.left ?? x) - x : 0;
  return { x, y, width, height, start, end: node.nextSibling ? (lines.at(-1)?.right ?? x) - x : width };
}

function backdrop(element: Element | null): string {
  if (!element) return "white";
  const { backgroundColor } = getComputedStyle(element);
  return /^rgba|\//.test(backgroundColor) ? backdrop(element.parentElement) : backgroundColor;
}

handle("text-run", (point) => {
  const element = selected();
  const runs = [...(element?.childNodes ?? [])].filter(
    (node): node is Text => node instanceof Text && /[^ \t\r\n\f]/.test(node.data),
  );
  const holdsPoint = (node: Text) => {
    return [...rangeOf(node).getClientRects()].some(
      (box) => point && box.left <= point.x && point.x <= box.right && box.top <= point.y && point.y <= box.bottom,
    );
  };
  const node = runs.find(holdsPoint) ?? runs[0];
  if (!element || !node) return null;
  tried = { node, data: node.data };
  const computed = getComputedStyle(element);
  const styles = Object.fromEntries(TEXT_STYLES.map((name) => [name, computed.getPropertyValue(name)]));
  styles["background-color"] = backdrop(element);
  return { part: runs.indexOf(node), text: node.data, box: boxOfText(node), styles };
});

handle("try-text", (text) => {
  if (!tried) return null;
  const { node, data } = tried;
  const [lead, trail] = [data.match(/^[ \t\r\n\f]*/), data.match(/[ \t\r\n\f]*$/)];
  asSource(() => {
    node.data = text === null ? data : `${lead}${text || "\u200b"}${trail}`;
  }, false);
  if (text === null) tried = undefined;
  return boxOfText(node);
});
