import { catalogue } from "../shared";

/** Each language is named in itself. */
export const text = catalogue("ui.languages", {
  choose: "Choose a language",
  auto: "Follow Jupyter or the browser",
  en: "English",
  "zh-CN": "简体中文",
});
