import { catalogue } from "../../shared";

export const text = catalogue("coder", {
  installed: "Or use a coding agent that is installed here",
  use: "Use {name}",
  disconnect: "Disconnect {name}",
  queued: "{name} is next in line",
  running: "{name} is working",
  waiting: "{name} needs your permission",
  done: "{name} finished",
  failed: "{name} failed",
  cancelled: "{name} was cancelled",
  show: "Show",
  dismiss: "Dismiss",
  delivered: "Delivered to your agent",
  expired: "No agent read this in time",
});
