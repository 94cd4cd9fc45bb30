// Fetches each bundled font once for the gallery, the tour and the font picker.
import { fontFace } from "../../../protocol/fontFace";
import type { PreviewFace } from "../../../protocol/generated";
import { perStudio, type Studio } from "../../shared";
import { previewFamily } from "../../ui/useFontPreview";

const fetched = perStudio(() => new Map<string, Promise<PreviewFace[]>>());

function fetchOnce(studio: Studio, stack: string, whole: boolean, arrived?: (face: PreviewFace) => void) {
  const [known, key] = [fetched(studio), `${whole} ${stack}`];
  const faces =
    known.get(key) ??
    studio.kernel.call("font_preview", { stack, whole }).then(
      (found) => {
        for (const face of found) arrived?.(face);
        return found;
      },
      () => {
        known.delete(key); // The fallback font shows until the next try.
        return [];
      },
    );
  known.set(key, faces);
  return faces;
}

/** Every face of the bundled fonts that a font-family value names. */
export const wholeFont = (studio: Studio, stack: string) => fetchOnce(studio, stack, true);

/** Make those fonts usable in the Studio itself, through `previewStack`. */
export const showFont = (studio: Studio, stack: string) =>
  fetchOnce(studio, stack, false, (face) => document.fonts.add(fontFace(face, previewFamily(face.family))));
