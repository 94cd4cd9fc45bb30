import { catalogue } from "../../shared";

export const text = catalogue("export", {
  zip: "Download as a zip",
  html: "Download as one HTML file",
  png: "Download this page as a PNG",
  pdf: "Download this page as a PDF",
  preparing: "Preparing the download…",
  downloaded: "Downloaded {name}.",
  stillNeeds: "Downloaded {name}. It still loads from other hosts: {addresses}",
});
