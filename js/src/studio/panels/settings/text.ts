import { catalogue } from "../../shared";

export const text = catalogue("settings", {
  unset: "Automatic",
  yes: "Yes",
  no: "No",
  changed: "Unsaved",
  unsaved: "Unsaved changes: {count}",
  clean: "All changes are saved.",
  discard: "Discard",
  reset: "Reset {name}",
  variable: "{variable} sets this. A change here lasts until the kernel restarts.",
  badJson: "{name} is not valid JSON. Fix it or discard the change.",
});
