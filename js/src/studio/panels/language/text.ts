import { catalogue } from "../../shared";

export const text = catalogue("language", {
  language: "Language",
});
