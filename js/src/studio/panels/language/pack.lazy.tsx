import shellFiles from "each:../../*/zh-CN.json";
import panelFiles from "each:../*/zh-CN.json";
import { Check } from "lucide";
import { Palette, type Studio, translations } from "../../shared";
import { text } from "../../ui/languages.text";

const CHINESE = Object.fromEntries(
  [...shellFiles, ...panelFiles]
    .flatMap(Object.entries<Record<string, string>>)
    .flatMap(([area, texts]) => Object.entries(texts).map(([key, translation]) => [`${area}.${key}`, translation])),
);
const SIMPLIFIED = /^zh(?![-_](Hant|TW|HK|MO))([-_]|$)/i;

const chosen = (studio: Studio) => studio.kernel.latest("language").value?.language ?? "auto";

/** Jupyter says "en" until a language pack is chosen, so an English host page leaves it to the browser. */
function follow(studio: Studio): void {
  const setting = chosen(studio);
  const wanted = setting === "auto" ? [document.documentElement.lang, navigator.language] : [setting];
  const chinese = wanted.some((tag) => SIMPLIFIED.test(tag));
  (studio.root.host as HTMLElement).lang = chinese ? "zh-CN" : "en";
  translations.value = chinese ? CHINESE : {};
}

function choose(studio: Studio): void {
  const commands = (["auto", "en", "zh-CN"] as const).map((language) => ({
    title: text[language],
    icon: language === chosen(studio) ? Check : undefined,
    run: () => studio.act("save_settings", { changes: { language } }),
  }));
  studio.dialog.value = <Palette title={text.choose} hint={text.choose} commands={commands} />;
}

export default (studio: Studio, showChooser?: boolean) => (showChooser ? choose(studio) : follow(studio));
