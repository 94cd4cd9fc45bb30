import { fill, type Studio } from "../../shared";
import { undoable } from "../../ui/ask";
import { text } from "./notebook.text";

const needsDesign = (studio: Studio, fresh: boolean) => fresh || !studio.view.value?.design;
const bindings = (studio: Studio) => studio.kernel.latest("bindings").value?.items ?? [];

/** The tables that a dashboard can be made of now: those that are bound, then the kernel's. */
export function dashboardTables(studio: Studio, fresh = false): string[] {
  const isNew = needsDesign(studio, fresh);
  if (!studio.may("add_dashboard") || !(isNew || studio.editable.value)) return [];
  const bound = isNew ? [] : bindings(studio).filter(({ shape, live }) => live && shape.kind === "table");
  const variables = studio.kernel.latest("bindable").value?.variables.filter(({ kind }) => kind === "table") ?? [];
  return [...new Set([...bound, ...variables].map(({ name }) => name))];
}

/** Data that joined an example would be shared along with the example's pages. */
export const showsExample = async (studio: Studio) =>
  Boolean(studio.view.value?.design) && (await studio.kernel.call("data_use", {})) === "example";

/** Make one and show it. A variable is bound first, unless its name is bound already. */
export async function makeDashboard(studio: Studio, name: string, fresh = false): Promise<void> {
  const { kernel } = studio;
  const { variables = [], origins = {} } = kernel.latest("bindable").value ?? {};
  const isBound = bindings(studio).some((item) => item.live && item.name === name);
  // What code has bound may be only part of the variable of that name.
  const isVariable = isBound ? origins[name]?.state === "same" : variables.some((item) => item.name === name);
  if (needsDesign(studio, fresh) || (isVariable && (await showsExample(studio)))) {
    await kernel.call("start_with_variable", { name });
  } else if (!isBound) await kernel.call("bind_variable", { name });
  await addDashboard(studio, name);
}

export async function addDashboard(studio: Studio, name: string): Promise<void> {
  const design = studio.view.value?.design?.id;
  const page = await studio.kernel.call("add_dashboard", { name });
  if (design !== studio.view.value?.design?.id) return;
  await studio.kernel.call("show_page", { page: page.id });
  studio.present(null);
  undoable(studio, fill(text.made, { name }));
}
