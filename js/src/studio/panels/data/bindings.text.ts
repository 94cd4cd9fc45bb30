import { catalogue } from "../../shared";

export const text = catalogue("data.bindings", {
  emptyTitle: "No data is bound",
  emptyHint:
    "Run this in a cell, then ask for a screen that shows it. Models see its columns, and no rows unless you share them.",
  pickOne:
    "Bind a variable below, then ask for a screen that shows it. Models see its columns, and no rows unless you share them.",
  rows: "{count} rows",
  oneRow: "1 row",
  value: "Value",
  figure: "Figure",
  standIns: "Not bound in this kernel, so the page shows stand-ins.",
  unbind: "Unbind {name}",
  sealed:
    "Rows stay in the kernel and this browser unless you share them. While they are bound, the page cannot reach any other host.",
});
