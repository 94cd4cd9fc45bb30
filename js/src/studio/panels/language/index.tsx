import { register, type Studio } from "../../shared";
import { text } from "./text";

const language = (studio: Studio, showChooser?: boolean) =>
  studio.load(import("./pack.lazy")).then((chunk) => chunk.default(studio, showChooser));

register({
  commands: (studio) => [{ title: text.language, needs: "settings", run: () => language(studio, true) }],
  start(studio) {
    (studio.root.host as HTMLElement).lang = "en";
    // The chunk decides. With no choice made and no sign of Chinese, it is never fetched.
    return [
      studio.kernel
        .latest("language")
        .subscribe(
          (chosen) => (chosen || /zh/.test(document.documentElement.lang + navigator.language)) && language(studio),
        ),
    ];
  },
});
