import { FileArchive, FileCode, FileText, Image, Share2 } from "lucide";
import { Button, lazy, register, type Studio, useStudio } from "../../shared";
import { download } from "./download";
import { hasRealData } from "./saving";
import { text } from "./text";

const Share = lazy(() => import("./Share.lazy"));
const service = { download };

declare module "../../registry" {
  interface Services {
    export: typeof service;
  }
}

const share = (studio: Studio) => (studio.dialog.value = <Share />);

function ShareButton() {
  const studio = useStudio();
  if (!studio.view.value?.page || !studio.may("download")) return null;
  return (
    <Button icon={Share2} aria-label={text.share} title={text.share} onClick={() => share(studio)}>
      <span class="roomy">{text.share}</span>
    </Button>
  );
}

register({
  services: { export: service },
  slots: [{ slot: "bar-end", order: 80, view: ShareButton }],
  commands(studio) {
    const [common, real] = [{ needs: "download", disabled: !studio.view.value?.page } as const, hasRealData(studio)];
    const command = (title: string, icon: typeof Image, suffix: string, data: boolean | "results" = false) => ({
      ...common,
      title,
      icon,
      run: () => download(studio, suffix, undefined, data),
    });
    return [
      { ...common, title: text.shareCommand, icon: Share2, menu: 40, run: () => share(studio) },
      command(text.zip, FileArchive, ".zip"),
      command(real ? text.sampleHtml : text.html, FileCode, ".html"),
      command(text.png, Image, ".png", real),
      command(text.pdf, FileText, ".pdf", real),
      ...(real ? [command(text.snapshot, FileCode, ".html", "results")] : []),
    ];
  },
});
