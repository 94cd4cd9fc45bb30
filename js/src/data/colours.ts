// Colours as numbers. A canvas reads a colour in any notation.
export type Rgba = [red: number, green: number, blue: number, alpha: number];

/** The pixels of a square, row by row, after `paint` has drawn on it. */
export function pixels(side: number, paint: (context: OffscreenCanvasRenderingContext2D) => void): Rgba[] {
  const context = new OffscreenCanvas(side, side).getContext("2d", { willReadFrequently: true });
  if (!context) return [];
  paint(context);
  const { data } = context.getImageData(0, 0, side, side);
  return Array.from({ length: side * side }, (_, at) => [...data.subarray(4 * at, 4 * at + 4)] as Rgba);
}

/** What is no colour counts as transparent. */
export function rgba(colour: string): Rgba {
  const [found] = pixels(1, (context) => {
    context.fillStyle = "transparent";
    context.fillStyle = colour;
    context.fillRect(0, 0, 1, 1);
  });
  return found ?? [0, 0, 0, 0];
}

/** From 0 to 255. */
export const brightness = ([red, green, blue]: Rgba) => 0.21 * red + 0.72 * green + 0.07 * blue;
export const isLight = (colour: Rgba) => brightness(colour) > 140;
export const cssOf = ([red, green, blue]: Rgba, opacity = 1) => `rgba(${red},${green},${blue},${opacity})`;
