// A data frame that would print too small is continued below itself, with its index beside each part.

/** The size at which the parts are printed, as a share of the table's own. */
const READABLE = 0.7;

/** Each cell with the first column that it covers, in the order of the markup. */
function placed(table: HTMLTableElement): [cell: HTMLTableCellElement, first: number][] {
  const takenUntil: number[] = [];
  return [...table.rows].flatMap((row, at) => {
    let column = 0;
    return [...row.cells].map((cell): [HTMLTableCellElement, number] => {
      while ((takenUntil[column] ?? 0) > at) column++;
      const first = column;
      for (; column < first + cell.colSpan; column++) takenUntil[column] = at + cell.rowSpan;
      return [cell, first];
    });
  });
}

function withColumns(table: HTMLTableElement, columns: number[]): HTMLTableElement {
  const part = table.cloneNode(true) as HTMLTableElement;
  for (const [cell, first] of placed(part)) {
    const kept = columns.filter((column) => column >= first && column < first + cell.colSpan).length;
    if (kept) cell.colSpan = kept;
    else cell.remove();
  }
  return part;
}

function divide(table: HTMLTableElement, room: number): HTMLTableElement[] {
  const cells = [...(table.tBodies[0]?.rows[0]?.cells ?? [])];
  if (!cells.length || cells.some((cell) => cell.colSpan > 1)) return [table];
  const widths = cells.map((cell) => cell.getBoundingClientRect().width);
  const index = [...cells.keys()].filter((at) => cells.slice(0, at + 1).every((cell) => cell.localName === "th"));
  const parts = [[...index]];
  for (let column = index.length; column < cells.length; column++) {
    const last = parts.at(-1) as number[];
    const width = [...last, column].reduce((sum, at) => sum + (widths[at] ?? 0), 0);
    if (width > room && last.length > index.length) parts.push([...index, column]);
    else last.push(column);
  }
  return parts.length > 1 ? parts.map((columns) => withColumns(table, columns)) : [table];
}

/** `box` holds one output of a notebook. The tables of pandas are plain enough to divide. */
export function divideWideTables(box: HTMLElement): void {
  if (Number(box.style.zoom || 1) >= READABLE) return;
  for (const table of box.shadowRoot?.querySelectorAll<HTMLTableElement>("table.dataframe, table[id^=T_]") ?? []) {
    box.style.zoom = String(READABLE);
    const parts = divide(table, box.getBoundingClientRect().width * 0.98);
    for (const part of parts.slice(1)) part.style.marginTop = "1.5em";
    if (parts.length > 1) table.replaceWith(...parts);
  }
}
