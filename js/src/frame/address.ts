// The page's own query and fragment, which a reload keeps. The inputs that the query has set are not part of it.
import { note } from "./channel";

declare module "../protocol/frame" {
  interface FrameNotes {
    /** The query and fragment, which a reload keeps. */
    located: string;
  }
}

const taken = new Set<string>();

/** With these parameters added to the page's own. */
export function suffixWith(added: Record<string, string> = {}): string {
  const own = location.search
    .slice(1)
    .split("&")
    .filter((pair) => ![...new URLSearchParams(pair).keys()].some((name) => taken.has(name)));
  const search = [...own, String(new URLSearchParams(added))].filter(Boolean).join("&");
  return (search && `?${search}`) + location.hash;
}

export const locate = () => note("located", suffixWith());

export function takeParameters(names: string[]): void {
  for (const name of names) taken.add(name);
  locate();
}
