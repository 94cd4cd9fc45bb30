import { catalogue } from "../../shared";

/** The text that is needed before this feature's chunks load. */
export const text = catalogue("assets.entry", {
  assets: "Assets",
  addFiles: "Add images or files…",
  drop: "Drop to add to this design",
  uploading: "Uploading {name}",
  cancel: "Cancel",
  attached: "Goes with your next message",
  detach: "Remove {name}",
  dropReplaces: "Drop to replace this image",
});
