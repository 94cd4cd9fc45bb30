// Files from and to the person's own computer.

/** `accept` lists suffixes or types, or is "folder" for all the files of one. */
export function chooseFiles(use: (files: File[]) => unknown, accept = ""): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true, accept });
  input.webkitdirectory = accept === "folder";
  input.onchange = () => use([...(input.files ?? [])]);
  input.click();
}

export function saveAs(download: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download }).click();
  URL.revokeObjectURL(href);
}
