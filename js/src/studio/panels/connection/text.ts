import { catalogue } from "../../catalogue";

export const text = catalogue("connection", {
  reconnecting: "The connection to the kernel dropped. Reconnecting…",
  gone: "The kernel stopped or restarted. Your files are safe. Run the cell again, or reload the page.",
  waiting: "Waiting for the kernel.",
  noPage: "This design has no page.",
  outsideLink: "The page links to ",
  unsupported: "This host cannot show all of the page: {subject}",
});
