// The properties that the inspector offers, in groups.

import type { ControlProps } from "./Control";
import type { text } from "./text";

type Name = keyof typeof text;
export type Kind = Pick<ControlProps, "colour" | "font" | "step" | "signed" | "choices">;

const colour = { colour: true };
const length = { step: 1 };
const offset = { step: 1, signed: true };
const oneOf = (words: string) => ({ choices: words.split(" ") });

export const GROUPS: { title: Name; open?: boolean; properties: Partial<Record<Name, Kind>> }[] = [
  { title: "colour", open: true, properties: { color: colour, "background-color": colour, opacity: { step: 0.05 } } },
  {
    title: "type",
    open: true,
    properties: {
      "font-family": { font: true },
      "font-size": length,
      "font-weight": { step: 100 },
      "line-height": { step: 0.05 },
      "letter-spacing": offset,
      "text-align": oneOf("start center end justify"),
    },
  },
  {
    title: "spacing",
    properties: {
      padding: length,
      "padding-top": length,
      "padding-right": length,
      "padding-bottom": length,
      "padding-left": length,
      margin: offset,
      "margin-top": offset,
      "margin-right": offset,
      "margin-bottom": offset,
      "margin-left": offset,
    },
  },
  { title: "size", properties: { width: length, height: length, "max-width": length } },
  {
    title: "layout",
    properties: {
      display: oneOf("block inline inline-block flex inline-flex grid none"),
      "flex-direction": oneOf("row column row-reverse column-reverse"),
      "flex-wrap": oneOf("nowrap wrap"),
      "justify-content": oneOf("normal flex-start center flex-end space-between space-around"),
      "align-items": oneOf("normal flex-start center flex-end baseline stretch"),
      gap: length,
    },
  },
  {
    title: "border",
    properties: {
      "border-style": oneOf("none solid dashed dotted double"),
      "border-width": length,
      "border-color": colour,
      "border-radius": length,
      "box-shadow": {},
    },
  },
];

export const PROPERTIES = GROUPS.flatMap((group) => Object.keys(group.properties));
