import { catalogue } from "../../shared";

export const text = catalogue("freeze.dialogs", {
  freeze: "Freeze",
  freezeTitle: "Freeze this design",
  freezeHint: "It can no longer be edited, and a bundle is made for whoever builds it. You can thaw it later.",
  freezeAndImplement: "Freeze and implement",
  target: "Build it in",
  thisProject: "This project",
  otherTarget: "Another folder…",
  path: "Path",
  note: "Note",
  noteHint: "Optional, for whoever builds it",
  bundling: "Writing the handoff bundle…",
  bundleTitle: "Handoff bundle",
  bundleHint: "Give this folder to any coding agent.",
  lacks: "It lacks {what}",
  implement: "Implement",
  implementHint: "The agent will read and change files in this folder, and ask you before it runs commands.",
  thaw: "Thaw",
  thawTitle: "Thaw this design?",
  thawHint: "It can be edited again, and may then differ from what is being built from it.",
  copyPath: "Copy the path",
});
