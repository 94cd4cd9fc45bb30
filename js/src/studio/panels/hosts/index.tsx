import { FileArchive, FileCode, FileText, Image, PlugZap } from "lucide";
import { fill, Icon, register, type Studio, useStudio } from "../../kit";
import { text } from "../../text/hosts";

const LISTED_ADDRESSES = 6;

function Connection() {
  const state = useStudio().kernel.connection.value;
  if (state === "live") return null;
  return (
    <div class="banner" role="alert">
      <Icon icon={PlugZap} />
      {text[state]}
    </div>
  );
}

async function download(studio: Studio, suffix: string): Promise<void> {
  const progress = { text: text.preparing };
  studio.toast(progress);
  const made = await studio.act("download", { suffix });
  studio.dismiss(progress);
  if (!made) return;
  const { name, data, outside, notes } = made;
  const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
  const addresses = [...outside.slice(0, LISTED_ADDRESSES), ...(outside.length > LISTED_ADDRESSES ? ["…"] : [])];
  const said = fill(outside.length ? text.stillNeeds : text.downloaded, { name, addresses: addresses.join(", ") });
  studio.toast({ text: [said, ...notes.slice(0, 2)].join(" ") });
}

register({
  slots: [{ slot: "above-canvas", order: 0, view: Connection }],
  commands: (studio) =>
    (["zip", "html", "png", "pdf"] as const).map((format) => ({
      title: text[format],
      icon: { zip: FileArchive, html: FileCode, png: Image, pdf: FileText }[format],
      needs: "download",
      disabled: !studio.view.value?.page,
      menu: 40,
      run: () => download(studio, `.${format}`),
    })),
  start(studio) {
    let renewed: string | null = null;
    const { frame, view } = studio;
    // A page that the server answers without the runtime is the notice that its grant has ended.
    const renew = async (grant: string) => {
      if (grant !== view.value?.grant || renewed) return;
      renewed = grant;
      await studio.act("renew_grant", {});
    };
    return [frame.on("ended", renew), frame.on("ready", () => (renewed = null))];
  },
});
