import { catalogue } from "../../shared";

export const text = catalogue("export", {
  share: "Share",
  shareCommand: "Share…",
  sampleHtml: "Download as one HTML file with sample data",
  snapshot: "Download an HTML snapshot of the results",
  zip: "Download as a zip",
  html: "Download as one HTML file",
  png: "Download this page as a PNG",
  pdf: "Download this page as a PDF",
  preparing: "Preparing the download…",
  downloaded: "Downloaded {name}.",
  stillNeeds: "Downloaded {name}. It still loads from other hosts: {addresses}",
});
