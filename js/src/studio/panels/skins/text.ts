import { catalogue } from "../../shared";

export const text = catalogue("skins", {
  hint: "A skin colours the Studio itself. Your designs stay as they are.",
  jupyter: "Follow Jupyter",
  light: "Light",
  dark: "Dark",
  monochrome: "Monochrome",
  remove: "Delete {name}",
  removeAsk: "Delete the skin “{name}”?",
  delete: "Delete",
  make: "Make a skin",
  fromStyle: "From a style",
  findStyle: "Find a style",
  styleIn: "{name}, {mode}",
  fromFile: "From a CSS token file",
  ask: "Ask the agent",
  describe: "Describe it, such as “a forest at dusk”",
  makeAction: "Make it",
});
