import { catalogue } from "../../shared";

export const text = catalogue("dock", {
  canvas: "Canvas",
  reset: "Reset the layout",
  move: "Move {name}",
  close: "Close {name}",
  opened: "{name} opened",
  closed: "{name} closed",
  floated: "{name} floats",
  docked: "{name} docked",
  float: "Float",
  left: "Dock on the left",
  right: "Dock on the right",
  below: "Dock under the canvas",
  split: "Split below",
  named: "{name}: {action}",
});
