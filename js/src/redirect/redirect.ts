// A script can give an element or a style an address that the browser cannot load as written: under the comm loader any
// address of the design, and over HTTP a /rooted one. This folder finds them, and each loader says where they lead.

export interface Redirect {
  /** The design path of an address that needs redirecting, else null. */
  pathOf(address: string, base?: string): string | null;
  /** Do something once these files can be loaded: at once if they can now. */
  withFiles(paths: string[], action: () => void): Promise<void> | undefined;
  /** The address to load instead of one whose file has that path. */
  target(address: string, path: string): string;
  /** What a script reads back from an element that holds this address. */
  readBack(address: string): string;
  /** An element is about to load `address`. */
  loading?(element: Element, address: string): void;
  unsupported(message: string): void;
}

/** Keep from the page's listeners, and from the list of problems, a refusal that redirecting makes good. */
export function hideViolations(isRedirected: (address: string) => boolean): void {
  const hide = (event: SecurityPolicyViolationEvent) =>
    isRedirected(event.blockedURI) && event.stopImmediatePropagation();
  addEventListener("securitypolicyviolation", hide, true);
}
