// Which boxes touch or hold one another.
export type Area = Pick<DOMRect, "left" | "top" | "right" | "bottom">;

/** Boxes that only share an edge often overlap by a fraction of a pixel. */
const ROUNDING_PX = 0.5;

export const isEmpty = (area: Area) => area.right <= area.left || area.bottom <= area.top;

export function overlap(one: Area, other: Area, margin = -ROUNDING_PX): boolean {
  const across = one.left < other.right + margin && other.left < one.right + margin;
  return across && one.top < other.bottom + margin && other.top < one.bottom + margin;
}

export function relation(area: Area, around: Area): "inside" | "partly" | "outside" {
  const beyond = [around.left - area.left, around.top - area.top, area.right - around.right];
  if (Math.max(...beyond, area.bottom - around.bottom) <= ROUNDING_PX) return "inside";
  return overlap(area, around) ? "partly" : "outside";
}

export function union(one: Area, other: Area): Area {
  if (isEmpty(one) || isEmpty(other)) return isEmpty(one) ? other : one;
  const [left, top] = [Math.min(one.left, other.left), Math.min(one.top, other.top)];
  return { left, top, right: Math.max(one.right, other.right), bottom: Math.max(one.bottom, other.bottom) };
}

/** For each item, the others that overlap it, or that come within `margin` of it. */
export function neighbours<Item>(items: Item[], areaOf: (item: Item) => Area, margin?: number): Map<Item, Item[]> {
  const found = new Map(items.map((item): [Item, Item[]] => [item, []]));
  let level: Item[] = [];
  for (const item of items.toSorted((one, other) => areaOf(one).top - areaOf(other).top)) {
    const area = areaOf(item);
    if (isEmpty(area)) continue;
    level = level.filter((above) => areaOf(above).bottom + (margin ?? 0) > area.top);
    for (const other of level.filter((above) => overlap(area, areaOf(above), margin))) {
      found.get(item)?.push(other);
      found.get(other)?.push(item);
    }
    level.push(item);
  }
  return found;
}
