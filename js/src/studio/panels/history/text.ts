import { catalogue } from "../../shared";

export const text = catalogue("history", {
  title: "History",
  note: "Name this revision",
  save: "Save",
  checkpoint: "Save a checkpoint",
  saved: "Checkpoint saved as {id}.",
  older: "Show older steps",
  current: "Current",
  agent: "Agent",
  outside: "Outside edit",
  moreFiles: "and {count} more",
});
