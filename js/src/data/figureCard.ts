// A figure that was drawn for a light ground lies on a card of that ground in a dark page, and the other way round.
// Its own colours stay, since inverting them would reverse what a scale of shades says.
import { brightness, cssOf, isLight, pixels, type Rgba, rgba } from "./colours";
import { followRestyling, isOnDark } from "./scheme";

const SAMPLE = 48;
const CARD = { padding: "12px", borderRadius: "min(var(--radius, 10px), 12px)", boxSizing: "border-box" };
const NO_CARD = { padding: "", borderRadius: "", boxSizing: "", background: "" };

/** The ground that ink of this brightness can be read on. Bright colours can be read on either. */
export function groundFor(ink: number): Rgba | undefined {
  return ink < 90 ? rgba("#fff") : ink > 200 ? rgba("#111") : undefined;
}

/** The colour of a picture's corners, or what suits its grey lines and text if those are transparent. A photo has none. */
function groundOf(image: HTMLImageElement): Rgba | undefined {
  const all = pixels(SAMPLE, (context) => {
    context.imageSmoothingQuality = "high";
    context.drawImage(image, 0, 0, SAMPLE, SAMPLE);
  });
  const [corner, ...others] = [0, SAMPLE - 1, -SAMPLE, -1].map((at) => all.at(at));
  if (!corner || others.filter((other) => String(other) === String(corner)).length < 2) return undefined;
  if (corner[3]) return corner;
  const isGrey = ([red, green, blue]: Rgba) => Math.max(red, green, blue) - Math.min(red, green, blue) < 40;
  // Text becomes translucent in the sample. So does the edge of a filled plot area, but that has opaque neighbours.
  const isThin = (at: number) => [0, 1, -1, SAMPLE, -SAMPLE].every((step) => (all[at + step]?.[3] ?? 0) < 200);
  const strokes = all.filter((pixel, at) => pixel[3] > 8 && isThin(at) && isGrey(pixel)).map(brightness);
  const usual = strokes.sort((a, b) => a - b)[strokes.length >> 1];
  return usual === undefined ? undefined : groundFor(usual);
}

export function showCard(element: HTMLElement, ground: Rgba | undefined): void {
  const clashes = ground && isLight(ground) === isOnDark(element);
  Object.assign(element.style, clashes ? { ...CARD, background: cssOf(ground) } : NO_CARD);
}

/** `stated` is the ground that the picture is known to be drawn for. */
export async function showPicture(image: HTMLImageElement, stated?: Rgba): Promise<void> {
  await image.decode();
  const ground = stated ?? groundOf(image);
  showCard(image, ground);
  followRestyling(image, () => showCard(image, ground));
}
