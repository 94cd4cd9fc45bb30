import { catalogue } from "../../shared";

/** The text that is needed before this feature's chunks load. */
export const text = catalogue("pages.entry", {
  newPage: "New page…",
  allPages: "Show all pages",
  allSizes: "Show all viewports",
  allAlternatives: "Show alternatives side by side",
  fork: "New alternative…",
  forkRevision: "Fork this revision…",
  compare: "Compare",
  name: "Name",
  save: "Save",
  pages: "Pages",
  rename: "Rename this design…",
});
