// The one registry. A feature registers itself from its folder under panels/, and the shell knows none by name.
import type { IconNode } from "lucide";
import type { ComponentType } from "preact";
import type { OperationName } from "../protocol/kernel";
import type { Studio } from "./studio";

export interface Panel {
  id: string;
  side: "left" | "right";
  order: number;
  icon: IconNode;
  title(): string;
  view: ComponentType;
  /** It is offered only to viewers who may call this operation. */
  needs?: OperationName;
  /** It is useful with no design open. */
  standalone?: boolean;
  /** It takes more room than a list does. */
  wide?: boolean;
  /** It is listed under the rail's Workbench button, and has a button of its own only while it is open or has a badge. */
  more?: boolean;
  /** In a cell that is too narrow for it and a large canvas side by side, it is a strip under the canvas. */
  strip?: boolean;
  /** When panels dock, it starts under the canvas. */
  below?: boolean;
  badge?(studio: Studio): number;
}

/** Everything that can be done is a command, and so is in the palette. */
export interface Command {
  title: string;
  icon?: IconNode;
  /** Such as "mod+shift+z". One without `mod` works only outside text fields. */
  keys?: string;
  needs?: OperationName;
  disabled?: boolean;
  /** Its place in the top bar's menu, if it belongs there. Each ten is a group. */
  menu?: number;
  run(): unknown;
}

/** Places in the shell that features may fill. */
export type SlotName =
  | "bar-start"
  | "bar-tools"
  | "bar-end"
  | "above-canvas"
  | "over-frame"
  | "over-canvas"
  | "no-design"
  | "design-error"
  | "inspector"
  | "left-heading"
  | "work"
  | "chat-end"
  | "above-composer"
  | "composer-tools"
  | "start-options"
  | "connect"
  | "settings-end"
  | "pick-status"
  | "pick-actions";

/** What features offer each other, by feature name. Each declares its own entry in its index.tsx. */
// biome-ignore lint/suspicious/noEmptyInterface: features add to it, which only an interface allows.
export interface Services {}

interface Feature {
  services?: Partial<Services>;
  /** A function must give the same objects for as long as they stand for the same panels. */
  panels?: Panel[] | ((studio: Studio) => Panel[]);
  slots?: { slot: SlotName; order: number; view: ComponentType }[];
  commands?(studio: Studio): Command[];
  /** Runs once for each view. It returns what to undo when the view goes. */
  start?(studio: Studio): (() => void)[];
}

export const features: Feature[] = [];

/** It is complete once every feature has registered, so read it inside functions, never at import. */
export const services = {} as Services;

export function register(feature: Feature): void {
  Object.assign(services, feature.services);
  features.push(feature);
}

export const byOrder = (a: { order: number }, b: { order: number }) => a.order - b.order;
