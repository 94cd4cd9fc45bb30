import { pathUnder } from "../protocol/addresses";
import { CARRIED_PREFIX, type CarriedState, type PageSettings } from "../protocol/frame";
import { HOOK, type Loader } from "../protocol/pack";

const script = document.currentScript as HTMLScriptElement;
export const page: PageSettings = JSON.parse(script.dataset.settings ?? "");
script.remove();

/** Present where the page's files come from the kernel or an export, and not from a server. */
export const loader: Loader | undefined = Reflect.get(window, HOOK);

/** The address of the design's folder. */
export const root = new URL(page.root, document.baseURI).href;

/** False in a tab of its own, and in a frame that the mockup nests. */
export const inStudio = window.name.startsWith(CARRIED_PREFIX);

export const carried: CarriedState = inStudio ? JSON.parse(window.name.slice(CARRIED_PREFIX.length)) : {};

// The scroll positions were for this load alone.
const forNextPage: CarriedState = { inputs: carried.inputs };

/** Keep state for the next page that this frame navigates to. */
export function carry(state: CarriedState): void {
  if (inStudio) window.name = CARRIED_PREFIX + JSON.stringify(Object.assign(forNextPage, state));
}

/** The design path that an address names, or null if it lies outside the design. */
export const designPath = (address: string) => pathUnder(root, address);
