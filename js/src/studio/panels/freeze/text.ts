import { catalogue } from "../../shared";

export const text = catalogue("freeze", {
  freeze: "Freeze",
  freezeCommand: "Freeze…",
  freezeAndImplement: "Freeze and implement",
  refine: "Go on refining",
  offer: "This round looks complete. What next?",
  frozen: "Frozen",
  bundle: "Bundle",
  drift: "Its files were edited outside the Studio after it was frozen.",
  restore: "Restore",
  implement: "Implement",
  implementCommand: "Implement…",
  subject: "Folder",
  design: "Design",
  project: "Project",
  thaw: "Thaw",
  thawCommand: "Thaw…",
});
