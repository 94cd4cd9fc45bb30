// Shows a direct edit before it is saved. The typing and dragging happen in the Studio, since nothing that a frame
// says may write a file.
import type { Rect } from "../../protocol/frame";
import { handle } from "../channel";
import { selectorOf } from "../describe";
import { marked } from "../marks";
import { selected } from "../selected";
import { adopt } from "../sheets";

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
  /** Whether a line feed shows as one. Otherwise a break takes a <br>. */
  keepsLines: boolean;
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
  text-transform`.split(/\s+/);
const TEXTLESS = "img, input, br, hr, svg, svg *, canvas, video, audio, iframe, embed, object";
const sheet = new CSSStyleSheet();
/** `added` are the nodes that only show the edit: breaks, later lines, and the run of an element that had none. */
let tried: { element: Element; node: Text; data: string; keepsLines: boolean; added: ChildNode[] } | undefined;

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

function boxOfText(node: Text, last: Node = node): TextBox {
  const range = rangeOf(node);
  range.setEndAfter(last);
  const lines = [...range.getClientRects()];
  const { x, y, width, height } = range.getBoundingClientRect();
  const start = node.previousSibling ? (lines[0]?.left ?? x) - x : 0;
  return { x, y, width, height, start, end: last.nextSibling ? (lines.at(-1)?.right ?? x) - x : width };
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
  if (!element || (!runs.length && (/\S/.test(element.textContent) || element.matches(TEXTLESS)))) return null;
  const node = runs.find(holdsPoint) ?? runs[0] ?? new Text();
  const computed = getComputedStyle(element);
  const keepsLines = /^(pre|break)/.test(computed.whiteSpace);
  const styles = Object.fromEntries(TEXT_STYLES.map((name) => [name, computed.getPropertyValue(name)]));
  styles["background-color"] = backdrop(element);
  const text = node.data;
  tried = { element, node, data: text, keepsLines, added: [] };
  const box = text ? boxOfText(node) : (showText("") as TextBox);
  showText(null);
  return { part: Math.max(0, runs.indexOf(node)), text, keepsLines, box, styles };
});

function showText(text: string | null): TextBox | null {
  if (!tried) return null;
  const { element, node, data, keepsLines, added } = tried;
  const [lead, trail] = [data.match(/^[ \t\r\n\f]*/), data.match(/[ \t\r\n\f]*$/)];
  for (const extra of added.splice(0)) extra.remove();
  node.data = data;
  if (text !== null) {
    const lines = (keepsLines ? [text] : text.split("\n")).map((line) => line.replace(/(^|\n)$/, "$1\u200b"));
    const [first = "", ...later] = lines.with(-1, `${lines.at(-1)}${trail}`);
    const following = later.flatMap((line) => [document.createElement("br"), new Text(line)]);
    node.data = `${lead}${first}`;
    if (!data) added.push(element.appendChild(node));
    node.after(...following);
    added.push(...following);
  }
  return node.isConnected ? boxOfText(node, added.at(-1)) : null;
}

handle("try-text", (text) => {
  const box = showText(text);
  if (text === null) tried = undefined;
  return box;
});
