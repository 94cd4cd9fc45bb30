import { catalogue } from "../../shared";

/** The text that is needed before this feature's chunks load. */
export const text = catalogue("styles.entry", {
  extract: "Extract tokens",
  saveStyle: "Save as a custom style…",
  name: "Name",
  save: "Save",
  styleSaved: "Saved the style {name}.",
  title: "Title",
  create: "Create",
  shufflePalette: "Shuffle the palette",
  shuffleFonts: "Shuffle the fonts",
  styles: "Styles",
  tour: "Tour the styles",
  presets: "Identity presets",
});
