import { catalogue } from "../../shared";

export const text = catalogue("comments", {
  emptyTitle: "No comments",
  emptyHint: "Select an element on any page and pin a note to it. Then send all the notes to the agent at once.",
  pick: "Select an element",
  note: "Comment",
  about: "Comment on {name}",
  add: "Pin",
  pinNamed: "Comment {number}: {text}",
  lost: "Its element is gone",
  sent: "Sent",
  working: "With the agent",
  handled: "Handled",
  answered: "Answered without a change",
  sendAgain: "Send this comment again",
  resolve: "Resolve",
  reopen: "Reopen",
  remove: "Delete comment",
  resolved: "Resolved ({count})",
  send: "Send {count} to the agent",
  hidden: "That element is not in the page at the moment.",
});
