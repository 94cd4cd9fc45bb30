import { catalogue } from "../../shared";

export const text = catalogue("data.notebook", {
  makeDashboardOf: "Make a dashboard of {name}",
  made: "Made a dashboard of {name}.",
  bindVariable: "Bind the variable {name}",
  variables: "Variables of the notebook",
  willBind: "Sending binds {names}. The model sees columns and types, and no rows.",
  hostOnly: "Only whoever runs this notebook can bind a data file. To put it in the design, add it in Assets.",
});
