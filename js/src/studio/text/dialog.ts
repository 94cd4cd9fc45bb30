import { catalogue } from "../kit";

export const text = catalogue("dialog", {
  close: "Close",
  cancel: "Cancel",
});
