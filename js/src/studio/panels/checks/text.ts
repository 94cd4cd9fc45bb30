import { catalogue } from "../../shared";

export const text = catalogue("checks", {
  title: "Checks",
  check: "Check this page for faults",
  review: "Review this page with a model",
  conform: "Conformance of the implementation",
});
