// An element's situation is all that axe-core's verdict on it depends on: its markup and content, its ancestors, its
// styles, and how it lies among other boxes. Each situation is judged once, however many elements, viewports and versions
// of the page have it. An element that another one overlaps is always judged.
import { childrenOf } from "../protocol/elements";
import { shown } from "./content";
import { CONTROLS, SMALLEST_TARGET_PX, WIDEST_TOUCH_PX } from "./layout";
import { type Area, neighbours, overlap, relation, union } from "./neighbours";

const STYLES = `display visibility content-visibility opacity position overflow clip clip-path filter mix-blend-mode
  pointer-events color background-color background-image background-clip font-family font-size font-style font-weight
  text-decoration-line text-shadow -webkit-text-fill-color -webkit-text-stroke-width`.split(/\s+/);
/** These set a link apart from the text around it. */
const LINK_STYLES = ["border", "border-bottom", "outline", "box-shadow", "text-decoration-style"];
const REFERENCES = `for headers aria-labelledby aria-describedby aria-controls aria-owns aria-activedescendant
  aria-errormessage`.split(/\s+/);
const TARGETS = `${CONTROLS}, [role], [tabindex], [contenteditable]`;
const IGNORED_ATTRIBUTES = /^(class|style|id|d|data-.*)$/;
const ADDRESSES = /^(href|src|srcset)$/;

interface Described {
  element: Element;
  children: Described[];
  style: CSSStyleDeclaration;
  box: Area;
  /** The box around it and all that it holds. */
  reach: Area;
  look: string;
  content: string;
  hasText: boolean;
}

interface Surroundings {
  ancestors: string;
  /** The nearest ancestors that lay out its line, that paint a background, and that cut off what leaves them. */
  block: Element;
  ground: Area;
  clip: Area;
  /** The boxes of other branches that overlap its own. */
  others: Area[];
}

function once<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new Map<Key, Value>();
  return (key) => made.get(key) ?? (made.set(key, make(key)).get(key) as Value);
}

/** Two lanes of FNV-1a, with different multipliers. */
const digest = once((text: string) => {
  let [low, high] = [0x811c9dc5, text.length];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(at), 0x5bd1e995) ^ (high >>> 15);
  }
  return `${(low >>> 0).toString(36)}.${(high >>> 0).toString(36)}`;
});

/** Which words they are makes no difference. */
const kindOfText = (text: string) => (/[\p{L}\p{N}].|.[\p{L}\p{N}]/su.test(text) ? "words" : text);

/** The markup of the elements that each one names by id, or is named by. */
function relatives(): Map<Element, string> {
  const found = new Map<Element, string>();
  const markup = once((element: Element) => digest(element.outerHTML + shown(element)));
  const add = (to: Element, other: Element) => found.set(to, (found.get(to) ?? "") + markup(other));
  for (const element of document.querySelectorAll(REFERENCES.map((name) => `[${name}]`).join())) {
    for (const id of REFERENCES.flatMap((name) => element.getAttribute(name)?.split(/\s+/) ?? [])) {
      const target = document.getElementById(id);
      if (!target) continue;
      add(element, target);
      add(target, element);
    }
  }
  return found;
}

function stylesOf(element: Element, style: CSSStyleDeclaration): string[] {
  const values = (element.localName === "a" ? [...STYLES, ...LINK_STYLES] : STYLES).map((name) =>
    style.getPropertyValue(name),
  );
  for (const part of style.position !== "static" || element.localName === "a" ? ["::before", "::after"] : []) {
    const drawn = getComputedStyle(element, part);
    if (drawn.content !== "none")
      values.push(drawn.content, drawn.position, drawn.background, drawn.width, drawn.height);
  }
  if (style.overflow === "visible") return values;
  return [...values, String([element.scrollWidth > element.clientWidth, element.scrollHeight > element.clientHeight])];
}

function describe(element: Element, related: Map<Element, string>): Described {
  const [style, box] = [getComputedStyle(element), element.getBoundingClientRect()];
  const children = [...childrenOf(element)].map((child) => describe(child, related));
  const attributes = element
    .getAttributeNames()
    .filter((name) => !IGNORED_ATTRIBUTES.test(name))
    .map((name) => `${name}=${element.getAttribute(name)?.slice(0, ADDRESSES.test(name) ? 1 : undefined)}`);
  const isTiny = Math.min(box.width, box.height) <= 1;
  const look = digest(
    [element.localName, attributes, related.get(element), isTiny, stylesOf(element, style)].join("|"),
  );
  let text = "";
  for (let node = element.firstChild; node; node = node.nextSibling) if (node instanceof Text) text += node.data;
  text = text.trim();
  // A spoken name has to contain the visible words.
  const words = element.hasAttribute("aria-label") ? element.textContent : kindOfText(text);
  const content = digest([look, words, children.map((child) => child.content)].join("|"));
  const reach = style.overflow === "visible" ? children.map((child) => child.reach).reduce(union, box) : box;
  return { element, children, style, box, reach, look, content, hasText: text !== "" };
}

/** On a touch screen, each target's size, and where the others around a small one are. */
function targetPlaces(): Map<Element, string> {
  const targets = innerWidth > WIDEST_TOUCH_PX ? [] : [...document.querySelectorAll(TARGETS)];
  const boxOf = once((element: Element) => element.getBoundingClientRect());
  const places = new Map<Element, string>();
  for (const [element, near] of neighbours(targets, boxOf, SMALLEST_TARGET_PX)) {
    const { x, y, width, height } = boxOf(element);
    const around = [element, ...near].map(boxOf).flatMap((box) => [box.x - x, box.y - y, box.width, box.height]);
    places.set(
      element,
      Math.min(width, height) < SMALLEST_TARGET_PX ? around.map((px) => px.toFixed(1)).join() : "large",
    );
  }
  return places;
}

const isInLine = ({ style }: Described) => style.display === "inline" && style.position === "static";

/** The page's elements, by their situation. */
export function groupBySituation(): Map<string, Element[]> {
  const groups = new Map<string, Element[]>();
  const places = targetPlaces();
  const textOf = once((element: Element) => digest(element.textContent ?? ""));

  function visit(item: Described, around: Surroundings): void {
    const { element, children, style, box } = item;
    const lying = [relation(box, around.ground), relation(box, around.clip), box.right < 0 || box.bottom < 0];
    const ancestors = digest(
      [around.ancestors, element.localName === "label" ? item.content : item.look, lying].join(),
    );
    // Whether a link stands in running text depends on how much text there is.
    const inText = style.display.startsWith("inline") && element.matches(TARGETS);
    const line = inText && textOf(around.block) !== textOf(element) ? textOf(around.block) + textOf(element) : "";
    const covered =
      around.others.some((other) => overlap(other, box)) ||
      (item.hasText && children.some((child) => /absolute|fixed/.test(child.style.position)));
    const own = covered || element.shadowRoot ? Math.random() : "";
    const situation = digest([ancestors, item.content, line, places.get(element), own].join());
    groups.get(situation)?.push(element) ?? groups.set(situation, [element]);

    const paints = style.backgroundColor !== "rgba(0, 0, 0, 0)" || style.backgroundImage !== "none";
    const inner = {
      ancestors,
      block: style.display === "inline" ? around.block : element,
      ground: paints ? box : around.ground,
      clip: style.overflow === "visible" ? around.clip : box,
    };
    for (const [child, siblings] of neighbours(children, (child) => child.reach)) {
      const apart = siblings.filter((sibling) => !(isInLine(child) && isInLine(sibling)));
      const outer = around.others.filter((other) => overlap(other, child.reach));
      visit(child, { ...inner, others: [...outer, ...apart.map((sibling) => sibling.reach)] });
    }
  }

  const root = describe(document.documentElement, relatives());
  const ancestors = String(document.querySelector(":modal") !== null);
  visit(root, { ancestors, block: root.element, ground: root.reach, clip: root.reach, others: [] });
  return groups;
}
