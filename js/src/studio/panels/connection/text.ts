import { catalogue } from "../../catalogue";

export const text = catalogue("connection", {
  reconnecting: "The connection to the kernel dropped. Reconnecting…",
  gone: "The kernel stopped or restarted. Your files are safe. Run the notebook's cell again.",
  goneFromVoila: "The kernel stopped or restarted. Your files are safe. Reload the page.",
  waiting: "Waiting for the kernel.",
  noPage: "This design has no page.",
  outsideLink: "The page links to ",
  unsupported: "This host cannot show all of the page: {subject}",
});

/** A notebook's reload does not run a cell, and Voilà's page has no cell to run. */
export const connectionText = (state: "reconnecting" | "gone") =>
  state === "gone" && document.body.dataset.voila ? text.goneFromVoila : text[state];
