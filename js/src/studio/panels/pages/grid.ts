/** The number of columns at which `count` cells come out largest in a room, and their scale. `extra` is not scaled. */
export function bestGrid(count: number, cell: [number, number], room: [number, number], extra = [0, 0]) {
  let best = { columns: 1, scale: Number.NEGATIVE_INFINITY };
  for (let columns = 1; columns <= count; columns++) {
    const across = (room[0] / columns - (extra[0] ?? 0)) / cell[0];
    const down = (room[1] / Math.ceil(count / columns) - (extra[1] ?? 0)) / cell[1];
    if (Math.min(across, down) > best.scale) best = { columns, scale: Math.min(across, down) };
  }
  return best;
}
