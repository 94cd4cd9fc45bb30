import { catalogue } from "../../shared";

export const text = catalogue("reports", {
  addCells: "Add notebook cells",
  rebuild: "Rebuild from the notebook",
  rebuilt: "The page was written again from the notebook.",
});
