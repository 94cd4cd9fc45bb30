declare module "outlines:" {
  /** `names` has the codes and names of each region, by its id in the topology. */
  const outlines: { topology: object; names: Record<"countries" | "subunits", Record<string, string[]>> };
  export default outlines;
}
