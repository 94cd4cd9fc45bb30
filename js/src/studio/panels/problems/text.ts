import { catalogue } from "../../shared";

export const text = catalogue("problems", {
  title: "Problems in this page",
  one: "1 problem",
  many: "{count} problems",
  script: "Script error",
  missing: "Missing file",
  blocked: "Blocked request",
  unreachable: "Could not be loaded",
  unsupported: "Needs the preview server",
  allow: "Allow",
  allowOrigin: "Allow {origin}",
  disallow: "Stop allowing {origin}",
  blank: "This page shows nothing",
  blankWithProblems: "The problems listed below are the likely cause.",
  blankWithout: "Its body is empty or hidden. Describe what it should show, or undo the last step.",
});
