// Messages between the Studio and the runtime in a mockup's frame. Each runtime feature adds its own to these
// interfaces. A mockup shares its realm with the runtime, so everything that comes from a frame may be forged:
// it is shown as text, bounded, and never starts an agent or writes a file.

/** What the Studio may ask of a frame, as functions. */
// biome-ignore lint/suspicious/noEmptyInterface: features extend it
export interface FrameCalls {}

/** What a frame tells the Studio, by name. */
export interface FrameNotes {
  hello: PageSettings;
  ready: null;
}

export type CallArgs<K extends keyof FrameCalls> = Parameters<FrameCalls[K]>[0];
export type CallResult<K extends keyof FrameCalls> = Awaited<ReturnType<FrameCalls[K]>>;

/** What the server says of the page that it served. `root` leads from the page to the design's folder. */
export interface PageSettings {
  file: string;
  hash: string;
  count: number;
  root: string;
  missing: boolean;
  /** It stands for a file that is missing or is not a page. */
  notice: boolean;
  importMap: object;
}

/** The first message, which carries the port for all the others. */
export interface Hello {
  designStudio: PageSettings;
}

export type ToFrame = { id: number; name: keyof FrameCalls; args: unknown };
export type FromFrame = { id: number; result: unknown } | { note: keyof FrameNotes; payload: unknown };

export type Stores = Record<"local" | "session" | "cookie", Record<string, string>>;
export type Scrolls = Record<string, [number, number]>;

/** With `reset`, the address gives the whole view, and the inputs that it leaves out go back to their defaults. */
export interface CarriedInputs {
  values: Record<string, unknown>;
  reset?: boolean;
}

/** State that a page needs before its first script runs. It travels in `window.name`, after this prefix. */
export interface CarriedState {
  stores?: Stores;
  scrolls?: Scrolls;
  inputs?: CarriedInputs;
}
export const CARRIED_PREFIX = "design-studio:";

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}
