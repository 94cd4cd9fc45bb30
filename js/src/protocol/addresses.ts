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

/** The address of a view in an export or a dashboard: "#/", the page's path, and then its own query and fragment. */
export const fragmentOf = (path: string, suffix = "") =>
  `${location.href.replace(/#.*/s, "")}#/${encodePath(path)}${/^[?#]/.test(suffix) ? suffix : ""}`;

export function placeInAddress(): { path: string; suffix: string } | null {
  const path = pathUnder("#/", location.hash);
  return path === null ? null : { path, suffix: location.hash.slice(2).match(/[?#].*/s)?.[0] ?? "" };
}
