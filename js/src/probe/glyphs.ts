// Whether the browser has a font for the page's Chinese, Japanese or Korean text.
import { pixels } from "../data/colours";
import { shown } from "./content";

const CJK = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/u;
/** No font has a glyph for a noncharacter, so it is drawn as the box that stands for a missing one. */
const NEVER_IN_A_FONT = "\ufdd0";
const SIDE = 24;

const drawn = (character: string, family: string) =>
  pixels(SIDE, (pen) => {
    pen.font = `16px ${family}`;
    pen.fillText(character, 2, 18);
  }).join();

/** Judges the first such character in each font that the page uses, so a font of the page's own counts too. */
export function lacksCjkFont(): boolean {
  const samples = new Map<string, string>();
  const walker = document.createTreeWalker(document.documentElement, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const [character, element] = [node.nodeValue?.match(CJK)?.[0], node.parentElement];
    if (!character || !element || !shown(element)) continue;
    const family = getComputedStyle(element).fontFamily;
    if (!samples.has(family)) samples.set(family, character);
  }
  return [...samples].some(([family, character]) => drawn(character, family) === drawn(NEVER_IN_A_FONT, family));
}
