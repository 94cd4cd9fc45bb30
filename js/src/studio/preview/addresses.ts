import { signal } from "@preact/signals";
import { encodePath } from "../../protocol/addresses";

const pageConfig = () => JSON.parse(document.getElementById("jupyter-config-data")?.textContent ?? "{}");

/** Where the server extension answers, under the host's base URL. */
function route(name: string): string {
  const { baseUrl = "/" } = pageConfig();
  return new URL(`design-studio/${name}`, new URL(baseUrl, location.href)).href;
}

export const fileAddress = (grant: string, path = "") => route(`_files/${grant}/`) + encodePath(path);
/** An empty page whose header denies every connection to it and to the frames in it, on a host that serves one. */
export function sealedAddress(): string | undefined {
  const { designStudioRoutes, extensionConfig } = pageConfig();
  return designStudioRoutes || extensionConfig?.["design-studio"]?.sealed ? route("_sealed") : undefined;
}
export const tabAddress = (grant: string, path: string) => route(`_tab/${grant}/`) + encodePath(path);

export async function hasEnded(grant: string): Promise<boolean> {
  const response = await fetch(fileAddress(grant), { method: "HEAD", credentials: "omit" }).catch(() => null);
  return response?.headers.has("X-Preview-Ended") === true;
}

const PROBE_MS = 10_000;
const unreachable = signal(false);
let probing: Promise<unknown> | undefined;

/** Whether a grant's files can be had over HTTP, as far as is known. */
export const served = (grant: string) => !grant.startsWith("comm-") && !unreachable.value;

/** A kernel may inherit a server's grants without this page reaching that server, or reaching it only with cookies. */
export async function chooseHttp(grant: string): Promise<boolean> {
  if (!served(grant)) return false;
  const probe = async () => {
    // Firefox unescapes the path in a frame's policy, where these then end it, and so refuses the frame.
    if (navigator.userAgent.includes("Firefox/") && /%(20|2C|3B)/i.test(route(""))) return false;
    const response = await fetch(route("_probe"), { credentials: "omit", signal: AbortSignal.timeout(PROBE_MS) });
    return (await response.text()) === "design-studio";
  };
  probing ??= probe()
    .catch(() => false)
    .then((reached) => (unreachable.value = !reached));
  await probing;
  return served(grant);
}
