// What the first bundle needs of editing by hand and of review. The rest is with each panel.
import { catalogue } from "../kit";

export const text = catalogue("byHand", {
  editText: "Edit text",
  duplicate: "Duplicate",
  earlier: "Move earlier",
  later: "Move later",
  remove: "Delete element",
  copy: "Copy as Python",
  copied: "Copied: {code}",
  tokens: "Tokens",
  comments: "Comments",
  pin: "Pin as a comment",
  send: "Send comments to the agent",
  files: "Files",
  source: "Go to the selection's source",
  changes: "Changes",
  clear: "Clear the list of changes",
});
