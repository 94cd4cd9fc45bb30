import { catalogue } from "../kit";

/** The names of panels, which are needed before their chunks load. */
export const text = catalogue("steering", {
  deck: "Prompt deck",
  usage: "Usage",
  workflows: "Workflows",
  skins: "Skins",
});
