// Finds the image that a dragged photo would replace.
import { handle } from "../channel";
import { type Described, describe } from "../describe";

declare module "../../protocol/frame" {
  interface FrameCalls {
    /** The uppermost image or background picture at a point, if the page's file has its element. */
    "image-at"(point: { x: number; y: number }): Described | null;
  }
}

const showsPicture = (element: Element) =>
  element instanceof HTMLImageElement ||
  (!element.matches("html, body, input, select") && /url\("(?!data:)/.test(getComputedStyle(element).backgroundImage));

handle("image-at", ({ x, y }) => {
  const element = document.elementsFromPoint(x, y).find(showsPicture);
  const described = element && describe(element);
  return described && !described.below.length ? described : null;
});
