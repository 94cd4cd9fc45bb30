import { catalogue } from "../../shared";

export const text = catalogue("extensions", {
  title: "Extensions",
  none: "None is installed.",
  hint: "Panels, style packs and skins come as Python packages: pip install one, then restart the kernel.",
  panel: "Panel",
  styles: "Style pack",
  skin: "Skin",
  failed: "Failed to load",
  noDefault: "Its module must export a function as its default.",
});
