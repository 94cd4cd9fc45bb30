// The page that stands for a missing file, or for one that is not a page.
import { note } from "../channel";
import { inStudio, loader, page } from "../page";

declare module "../../protocol/frame" {
  interface FrameNotes {
    /** The person wants the page back whose link led here. */
    back: null;
  }
}

if (page.notice && inStudio) {
  addEventListener("DOMContentLoaded", () =>
    Object.assign(document.getElementById("back") ?? {}, { hidden: false, onclick: () => note("back", null) }),
  );
} else if (page.notice && !page.missing && !loader) {
  // A tab has its own Back button, and a frame that the mockup nests wants the file itself.
  const address = new URL(location.href);
  address.searchParams.set("design-studio-itself", "");
  location.replace(address);
}
