import { fill, type Studio } from "../../shared";
import { hostsOf, save } from "./saving";
import { text } from "./text";

/** Download the open design, or another of its workspace. */
export async function download(studio: Studio, suffix: string, slug?: string, data: boolean | "results" = false) {
  const progress = { text: text.preparing };
  studio.toast(progress);
  const made = await studio.act("download", { suffix, slug, data });
  studio.dismiss(progress);
  if (!made) return;
  save(made);
  const { name, outside, notes } = made;
  const said = fill(outside.length ? text.stillNeeds : text.downloaded, { name, addresses: hostsOf(made) });
  studio.toast({ text: [said, ...notes.slice(0, 2)].join(" ") });
}
