import { catalogue } from "../shared";

export const text = catalogue("ui", {
  close: "Close",
  cancel: "Cancel",
  tooLarge: "{name} is over 200 MiB, the limit for a file. Shrink it first.",
  copied: "Copied.",
  notCopied: "The browser did not allow copying. Select this and copy it:\n{content}",
  undo: "Undo",
});
