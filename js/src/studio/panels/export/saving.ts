import type { Download } from "../../../protocol/generated";
import type { Studio } from "../../shared";
import { saveAs } from "../../ui/files";

const LISTED_HOSTS = 6;

export const hasRealData = (studio: Studio) =>
  Boolean(studio.kernel.latest("bindings").value?.items.some(({ live }) => live));

export function save({ name, data }: Download): void {
  saveAs(
    name,
    Uint8Array.from(atob(data), (character) => character.charCodeAt(0)),
  );
}

export function hostsOf({ outside }: Download): string {
  const hosts = [...new Set(outside.map((address) => address.match(/\/\/([^/?#]+)/)?.[1] ?? address))];
  return [...hosts.slice(0, LISTED_HOSTS), ...(hosts.length > LISTED_HOSTS ? ["…"] : [])].join(", ");
}
