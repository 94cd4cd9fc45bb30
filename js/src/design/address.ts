// In Voilà the address follows the page and its inputs, so a view can be sent as a link. JupyterLab's is its own.
import { fragmentOf, placeInAddress } from "../protocol/addresses";
import type { FrameLink } from "../studio/preview/link";

const OWNER = "designStudioAddress";

/** `open` shows what the address names: now, and when the person goes back or pastes another. */
export function followAddress(link: FrameLink, open: (path: string, suffix: string) => void): (() => void)[] {
  const { dataset } = document.body;
  // A dashboard can show several designs, and has one address.
  if (!dataset.voila || dataset[OWNER]) return [];
  dataset[OWNER] = "taken";
  function read(): void {
    const place = placeInAddress();
    if (place) open(place.path, place.suffix);
  }
  read();
  addEventListener("popstate", read);
  return [
    link.on("hello", ({ file, notice }) => {
      const place = placeInAddress();
      if (!notice && place?.path !== file) history[place ? "pushState" : "replaceState"](null, "", fragmentOf(file));
    }),
    link.on("chosen", ({ suffix }) => history.replaceState(null, "", fragmentOf(link.page.value?.file ?? "", suffix))),
    () => {
      removeEventListener("popstate", read);
      delete dataset[OWNER];
    },
  ];
}
