import { catalogue } from "../../shared";

export const text = catalogue("chat.vision", {
  unseen: "The agent will not see the images in this message.",
  described: "{model} will describe the images to the agent.",
});
