import { catalogue } from "../../shared";

/** The text that is needed before this feature's chunks load. */
export const text = catalogue("usage.entry", {
  usage: "Usage",
});
