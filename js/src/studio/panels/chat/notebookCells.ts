import type { Studio } from "../../shared";

/**
 * Have js/launcher insert a cell, and return the notebook's name once it has. With no code, it only says which notebook
 * would take one. Outside JupyterLab and Notebook 7 nothing answers.
 */
export function insertCell(studio: Studio, code?: string): string | undefined {
  const detail: { code?: string; notebook?: string } = { code };
  studio.root.host.dispatchEvent(new CustomEvent("design-studio:insert-cell", { bubbles: true, detail }));
  return detail.notebook;
}
