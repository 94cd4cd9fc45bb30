import { catalogue } from "../kit";

export const text = catalogue("unseen", {
  unseen: "The agent will not see the images in this message.",
  described: "{model} will describe the images to the agent.",
});
