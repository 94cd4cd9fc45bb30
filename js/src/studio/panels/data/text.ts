import { catalogue } from "../../shared";

export const text = catalogue("data", {
  title: "Data",
  state: "Data state",
  real: "Real data",
  mixed: "Partly stand-ins",
  standIns: "Stand-in data",
  empty: "Empty",
  one: "One row",
  nulls: "Nulls",
  longest: "Longest labels",
  extremes: "Extremes",
  loading: "Loading",
  error: "Error",
});
