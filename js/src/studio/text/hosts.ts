import { catalogue } from "./catalogue";

export const text = catalogue("hosts", {
  reconnecting: "The connection to the kernel dropped. Reconnecting…",
  gone: "The kernel stopped or restarted. Your files are safe. Run the cell again, or reload the page.",
  waiting: "Waiting for the kernel.",
  noPage: "This design has no page.",
  outsideLink: "The page links to ",
  unsupported: "This host cannot show all of the page: {subject}",
  zip: "Download as a zip",
  html: "Download as one HTML file",
  png: "Download this page as a PNG",
  pdf: "Download this page as a PDF",
  preparing: "Preparing the download…",
  downloaded: "Downloaded {name}.",
  stillNeeds: "Downloaded {name}. It still loads from other hosts: {addresses}",
});
