import { catalogue } from "../../shared";

/** Apart from the rest, so that the first bundle carries only this. */
export const entry = catalogue("apps.entry", {
  title: "App",
});
