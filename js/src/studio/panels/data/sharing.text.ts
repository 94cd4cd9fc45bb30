import { catalogue } from "../../shared";

export const text = catalogue("data.sharing", {
  title: "The agent sees",
  label: "What the agent sees of {name}",
  columns: "Columns",
  rows: "20 rows",
  queries: "All of it",
  name: "Its name",
  rowsHint: "Its first 20 rows go to your model with each request.",
  queriesHint:
    "The agent can query every row and see them in captures. The chat shows what is sent. Binding it again or a restart ends this.",
  figureHint: "The agent can see it in captures. The chat shows what is sent. Binding it again or a restart ends this.",
});
