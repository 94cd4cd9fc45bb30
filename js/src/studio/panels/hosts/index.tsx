import { FileArchive, FileCode, FileText, Image, PlugZap } from "lucide";
import { Icon, register, useStudio } from "../../kit";
import { text } from "../../text/hosts";
import { download } from "./download";

function Connection() {
  const state = useStudio().kernel.connection.value;
  if (state === "live") return null;
  return (
    <div class="banner alarm" role="alert">
      <Icon icon={PlugZap} />
      <span class="grow">{text[state]}</span>
    </div>
  );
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
