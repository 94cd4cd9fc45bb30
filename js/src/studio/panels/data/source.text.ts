import { catalogue } from "../../shared";

export const text = catalogue("data.source", {
  title: "Query",
  result: "Result of the query",
  count: "Rows: {shown} of {total}",
  missing: "missing",
  standIns: "This result comes from stand-ins, not from your data.",
  copy: "Copy as Python",
});
