import { catalogue } from "../../shared";

export const text = catalogue("pages.difference", {
  name: "Difference",
  capturing: "Capturing both…",
  same: "No pixel differs",
  share: "{share}% of the pixels differ",
  picture: "The right-hand page, with the pixels that differ marked",
});
