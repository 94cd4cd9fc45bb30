import { catalogue } from "../kit";

export const text = catalogue("workbench", {
  terminal: "Terminal",
  activity: "Activity",
});
