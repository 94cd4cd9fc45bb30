// Saves the files that a page hands over. The notes may be forged, so the browser says whether the person clicked.
declare module "./frame" {
  interface FrameNotes {
    "download-wanted": null;
    download: { name: string; content: Blob };
  }
}

const BETWEEN_MS = 250;
const KEPT_MS = 60_000;

export class Downloads {
  private allowed = 0;
  private last = Number.NEGATIVE_INFINITY;

  /** `focused` says whether the page has the focus, so that a click elsewhere does not count. */
  wanted(focused: boolean): void {
    if (!focused || !navigator.userActivation.isActive || performance.now() - this.last < BETWEEN_MS) return;
    this.last = performance.now();
    this.allowed++;
  }

  /** What one page was allowed does not pass to the next. */
  forget(): void {
    this.allowed = 0;
  }

  save({ name, content }: { name: string; content: Blob }): void {
    if (!this.allowed) return;
    this.allowed--;
    // The address has this page's origin, so it must never be one that a browser would show.
    const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: String(name).slice(0, 200) || "download" }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
  }
}
