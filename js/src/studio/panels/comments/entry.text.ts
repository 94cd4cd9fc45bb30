import { catalogue } from "../../shared";

/** The text that is needed before this feature's chunks load. */
export const text = catalogue("comments.entry", {
  comments: "Comments",
  pin: "Pin as a comment",
  send: "Send comments to the agent",
});
