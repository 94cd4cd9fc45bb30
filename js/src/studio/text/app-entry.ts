import { catalogue } from "../kit";

/** Apart from the rest, so that the first bundle carries only this. */
export const entry = catalogue("app", { title: "App" });
