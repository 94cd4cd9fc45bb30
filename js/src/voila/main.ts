// The front end of a shipped design. Voilà's own loads much of JupyterLab first, and gives up on a slow kernel.
import designWidget from "../design/main";
import { translations } from "../studio/catalogue";
import chinese from "../studio/panels/connection/zh-CN.json";
import { KernelSocket, randomId } from "./socket";
import { widgetModel } from "./widgetModel";

const find = (selector: string) => document.querySelector<HTMLElement>(selector);

/** Voilà wants a cookie's value repeated in this request, and sets no such cookie itself. */
function endKernel(base: URL, kernel: string): void {
  const token = document.cookie.match(/\b_xsrf=([^;]+)/)?.[1] ?? randomId();
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS, and the page cannot wait for it
  document.cookie = `_xsrf=${token}; path=${base.pathname}`;
  navigator.sendBeacon(new URL(`voila/api/shutdown/${kernel}`, base), new URLSearchParams({ _xsrf: token }));
}

function show(el: HTMLElement): void {
  const { kernel = "", widget = "" } = el.dataset;
  const base = new URL(document.body.dataset.base ?? "/", location.href);
  const view = designWidget();
  el.className = "design-studio-window";
  view.initialize({ model: widgetModel(new KernelSocket(new URL(`api/kernels/${kernel}`, base), widget)) });
  view.render({ el });
  addEventListener("pagehide", () => endKernel(base, kernel));
}

// The template has chosen the language, since its first words show before this script runs.
if (document.documentElement.lang === "zh-CN") {
  const texts = Object.entries(chinese.connection).map(([key, words]) => [`connection.${key}`, words]);
  translations.value = Object.fromEntries(texts);
}

const dashboard = find("[data-widget]");
find("#starting")?.remove();
find("#cause")?.append(find("[data-cause]")?.dataset.cause ?? "");
if (dashboard) show(dashboard);
else find("#failed")?.removeAttribute("hidden");
