import { catalogue } from "../../shared";

/** The text that is needed before this feature's chunks load. */
export const text = catalogue("settings.entry", {
  save: "Save",
  settings: "Settings",
});
