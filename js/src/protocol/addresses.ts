export const encodePath = (path: string) => path.split("/").map(encodeURIComponent).join("/");

/** The design path that an address names, or null if it lies outside the folder at `root`. */
export function pathUnder(root: string, address: string): string | null {
  if (!address.startsWith(root)) return null;
  const path = address.slice(root.length).replace(/[?#].*/s, "");
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
