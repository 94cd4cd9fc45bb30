import { catalogue } from "../../shared";

/** The text that is needed before this feature's chunks load. */
export const text = catalogue("designs.entry", {
  extracted: "Extracted {count} tokens. The pages look the same.",
  nothingToExtract: "There are no literal colours to extract.",
  skipped: "Left out: {files}",
  newPage: "New page…",
  fork: "New alternative…",
  forkRevision: "Fork this revision…",
  rename: "Rename this design…",
  name: "Name",
  title: "Title",
  save: "Save",
  create: "Create",
  library: "Library",
  undo: "Undo",
});
