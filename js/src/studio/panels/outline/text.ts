import { catalogue } from "../../shared";

export const text = catalogue("outline", {
  outline: "Outline",
  outlineEmpty: "The outline appears when the page has loaded.",
  more: "Show {count} more",
});
