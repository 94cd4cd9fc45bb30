// data-nb-select: one or several of a column's values. Its input is a list, in which null chooses missing values.
import type { Cell } from "../../protocol/data";
import { reconcileChoices } from "../inputs";
import { type Part, setOrigin, split } from "../part";
import type { Query } from "../query";
import { type Store, same } from "../store";
import { format, isMissing } from "../values";
import { button, labelOf, make, words } from "./dom";

type Choice = string | null;
interface View {
  nodes: HTMLElement[];
  show(choices: Choice[], chosen: Choice[]): void;
}
interface Setup {
  label: string;
  nameOf(choice: Choice): string;
  choose(chosen: Choice[]): void;
}

const MAX_CHOICES = 5000;
const LISTED = 200;
const SEARCH_FROM = 8;

function single({ label, nameOf, choose }: Setup, required: boolean): View {
  const select = make("select", { className: "nb-field", ariaLabel: label });
  let lists: Choice[][] = [];
  select.onchange = () => choose(lists[select.selectedIndex] ?? []);
  const text = (list: Choice[]) => list.map(nameOf).join(", ") || words().all;
  return {
    nodes: [select],
    show(choices, chosen) {
      // A chart or Python can choose several.
      const now = [...(required ? [] : [[]]), ...choices.map((item) => [item]), ...(chosen.length > 1 ? [chosen] : [])];
      if (!same(now, lists)) select.replaceChildren(...now.map((list) => new Option(text(list))));
      lists = now;
      select.selectedIndex = lists.findIndex((list) => same(list, chosen));
    },
  };
}

function multiple({ label, nameOf, choose }: Setup): View {
  const text = words();
  const search = make("input", { type: "search", className: "nb-field", placeholder: text.search });
  const list = make("div", { className: "nb-choices", role: "group", ariaLabel: label });
  const clear = button(text.clear, () => choose([]));
  const menu = make("div", { className: "nb-menu", popover: "auto" }, search, list, clear);
  const opener = make("button", { type: "button", className: "nb-field nb-opener", popoverTargetElement: menu });
  let [choices, chosen, listed]: [Choice[], Choice[], Choice[]] = [[], [], []];
  search.ariaLabel = `${text.search}: ${label}`;

  function option(choice: Choice): HTMLElement {
    const box = make("input", { type: "checkbox" });
    box.onchange = () => choose(choices.filter((item) => (item === choice ? box.checked : chosen.includes(item))));
    return make("label", {}, box, nameOf(choice));
  }

  function fill(): void {
    const wanted = search.value.toLowerCase();
    const found = choices.filter((choice) => nameOf(choice).toLowerCase().includes(wanted));
    const now = found.filter((choice, index) => index < LISTED || chosen.includes(choice));
    if (!same(now, listed)) list.replaceChildren(...now.map(option), found.length > now.length ? text.more : "");
    listed = now;
    search.hidden = choices.length < SEARCH_FROM;
    for (const [index, box] of list.querySelectorAll("input").entries()) {
      box.checked = chosen.includes(listed[index] ?? null);
    }
  }

  search.oninput = fill;
  menu.addEventListener("beforetoggle", () => {
    const { left, bottom, width } = opener.getBoundingClientRect();
    const size = Math.max(width, 220);
    const x = Math.max(0, Math.min(left, innerWidth - size - 8)) + scrollX;
    Object.assign(menu.style, { left: `${x}px`, top: `${bottom + scrollY + 4}px`, width: `${size}px` });
  });
  return {
    nodes: [opener, menu],
    show(...now) {
      [choices, chosen] = now;
      opener.textContent = chosen.length > 2 ? text.selected(chosen.length) : chosen.map(nameOf).join(", ") || text.all;
      opener.ariaLabel = `${label}: ${opener.textContent}`;
      fill();
    },
  };
}

export function selectPart(store: Store, element: HTMLElement, written: Query): Part {
  const { nbSelect, nbInput: input = "", nbDefault, nbMultiple, nbFormat } = element.dataset;
  const [name, column = "value"] = split(nbSelect);
  function chosen(): Choice[] {
    const value = store.inputs.get(input) ?? ""; // A chart on another page leaves an input as empty text.
    return value === "" ? [] : [value].flat().map((item) => (item === null ? null : String(item)));
  }
  const setup: Setup = {
    label: labelOf(element),
    nameOf: (choice) => (choice === null ? words().missing : choice ? format(choice, nbFormat) : words().blank),
    choose: (list) => store.set(input, list),
  };
  const fromData = nbDefault === "first" || nbDefault === "last";
  const view = nbMultiple === undefined ? single(setup, fromData) : multiple(setup);
  let offered: Choice[] = [];

  const choosesDefault = () => fromData && (nbMultiple === undefined || !store.chosen.has(input)) && !chosen().length;

  function follow(): void {
    const usual = offered.filter((choice) => choice !== null).at(nbDefault === "last" ? -1 : 0);
    if (choosesDefault() && usual !== undefined) store.setAll({ [input]: [usual] });
    view.show([...new Set([...offered, ...chosen()])], chosen());
  }

  element.append(...view.nodes);
  setOrigin(element, name, column);
  return {
    name,
    query: { ...written, group: [column], limit: written.limit ?? MAX_CHOICES },
    follow,
    choosesDefault,
    async show(query, current) {
      const { rows } = await store.query(name, query);
      if (!current()) return false;
      offered = rows.map((row): Cell => row[column] ?? null).map((cell) => (isMissing(cell) ? null : String(cell)));
      reconcileChoices(store, input, offered);
      follow();
      return rows.length > 0;
    },
    blank() {},
  };
}
