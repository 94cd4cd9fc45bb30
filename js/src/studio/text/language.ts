import { catalogue } from "../kit";

/** Each language is named in itself. */
export const text = catalogue("language", {
  choose: "Choose a language",
  auto: "Follow Jupyter or the browser",
  en: "English",
  "zh-CN": "简体中文",
});
