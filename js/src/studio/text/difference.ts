import { catalogue } from "../kit";

export const text = catalogue("difference", {
  name: "Difference",
  capturing: "Capturing both…",
  same: "No pixel differs",
  share: "{share}% of the pixels differ",
  picture: "The right-hand page, with the pixels that differ marked",
});
