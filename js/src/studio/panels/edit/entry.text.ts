import { catalogue } from "../../shared";

/** The text that is needed before this feature's chunks load. */
export const text = catalogue("edit.entry", {
  editText: "Edit text",
  duplicate: "Duplicate",
  earlier: "Move earlier",
  later: "Move later",
  remove: "Delete element",
  copy: "Copy as Python",
  copied: "Copied: {code}",
  tokens: "Tokens",
  addIcon: "Add an icon…",
  swapIcon: "Swap the icon…",
});
