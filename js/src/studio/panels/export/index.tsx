import { FileArchive, FileCode, FileText, Image } from "lucide";
import { register } from "../../shared";
import { download } from "./download";
import { text } from "./text";

const service = { download };

declare module "../../registry" {
  interface Services {
    export: typeof service;
  }
}

register({
  services: { export: service },
  commands: (studio) =>
    (["zip", "html", "png", "pdf"] as const).map((format) => ({
      title: text[format],
      icon: { zip: FileArchive, html: FileCode, png: Image, pdf: FileText }[format],
      needs: "download",
      disabled: !studio.view.value?.page,
      menu: 40,
      run: () => download(studio, `.${format}`),
    })),
});
