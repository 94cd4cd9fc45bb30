import { fill, type Studio } from "../../shared";
import { saveAs } from "../../ui/files";
import { text } from "./text";

const LISTED_HOSTS = 6;

/** Download the open design, or another of its workspace. */
export async function download(studio: Studio, suffix: string, slug?: string): Promise<void> {
  const progress = { text: text.preparing };
  studio.toast(progress);
  const made = await studio.act("download", { suffix, slug });
  studio.dismiss(progress);
  if (!made) return;
  const { name, data, outside, notes } = made;
  saveAs(
    name,
    Uint8Array.from(atob(data), (character) => character.charCodeAt(0)),
  );
  const hosts = [...new Set(outside.map((address) => address.match(/\/\/([^/?#]+)/)?.[1] ?? address))];
  const addresses = [...hosts.slice(0, LISTED_HOSTS), ...(hosts.length > LISTED_HOSTS ? ["…"] : [])];
  const said = fill(outside.length ? text.stillNeeds : text.downloaded, { name, addresses: addresses.join(", ") });
  studio.toast({ text: [said, ...notes.slice(0, 2)].join(" ") });
}
