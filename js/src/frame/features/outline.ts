// The live element tree, a level at a time.
import { childrenOf, descend } from "../../protocol/elements";
import { handle } from "../channel";
import { labelOf, shownChildren, textOf } from "../describe";

export interface OutlineNode {
  position: number;
  label: string;
  text: string;
  branches: boolean;
}

declare module "../../protocol/frame" {
  interface FrameCalls {
    outline(level: { path: number[]; limit: number }): { nodes: OutlineNode[]; total: number };
  }
}

handle("outline", ({ path, limit }) => {
  const parent = descend(document.documentElement, path);
  const positions = new Map([...(parent ? childrenOf(parent) : [])].map((child, position) => [child, position]));
  const shown = parent ? shownChildren(parent) : [];
  const nodes = shown.slice(0, limit).map((child) => {
    const hasOwnText = [...child.childNodes].some((node) => node instanceof Text && node.data.trim());
    return {
      position: positions.get(child) ?? 0,
      label: labelOf(child),
      text: hasOwnText ? textOf(child, 40) : "",
      branches: shownChildren(child).length > 0,
    };
  });
  return { nodes, total: shown.length };
});
