// The front end of design.widget(): a design's page and nothing around it.
import "./design.css";
import { effect, signal } from "@preact/signals";
import { sealed } from "../protocol/data";
import type { Kernel } from "../protocol/kernel";
import { fill } from "../studio/catalogue";
import { entry } from "../studio/entry";
import { connectionText, text } from "../studio/panels/connection/text";
import { offerable, subscribeToEdits } from "../studio/preview/edits";
import { FrameLink } from "../studio/preview/link";
import { Preview } from "../studio/preview/preview";
import { followAddress } from "./address";

const FIRST_HEIGHT = 480;
const MAX_HEIGHT = 20_000;
const TRIALS = { taller: "calc(100% + 1px)", first: `${FIRST_HEIGHT}px` };

function explain(link: FrameLink, notice: (words: string, address?: string) => void): (() => void)[] {
  const offer = (address: string) => notice(text.outsideLink, String(address).slice(0, 2000));
  return [
    link.on("hello", () => notice("")),
    link.on("outside-link", offer),
    link.on("left", offer),
    link.on("problem", ({ kind, subject }) => {
      if (kind === "unsupported") notice(fill(text.unsupported, { subject: String(subject).slice(0, 300) }));
    }),
  ];
}

function failure(summary: string, trace: string): HTMLElement {
  const details = document.createElement("details");
  details.append(
    Object.assign(document.createElement("summary"), { textContent: summary }),
    Object.assign(document.createElement("pre"), { textContent: trace }),
  );
  return details;
}

function mount(kernel: Kernel, host: HTMLElement): () => void {
  const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  const [style, status, holder] = ["style", "p", "div"].map((tag) => document.createElement(tag)) as [
    HTMLElement,
    HTMLElement,
    HTMLElement,
  ];
  style.textContent = STUDIO_CSS;
  status.role = "status";
  root.replaceChildren(style, status, holder);
  function setHeight(height: number) {
    holder.style.flexBasis = `${Math.min(MAX_HEIGHT, Math.max(24, height))}px`;
    holder.style.removeProperty("--trial");
  }
  setHeight(FIRST_HEIGHT);

  const said = signal<{ words: string; address?: string }>({ words: "" });
  const notice = (words: string, address?: string) => (said.value = { words, address });
  const link = new FrameLink();
  const preview = new Preview(
    holder,
    kernel,
    link,
    "",
    () => undefined,
    (error) => notice((error as Error).message),
  );
  const { view } = kernel;
  let shown = { grant: "", path: "" };
  let addressed = false;

  const stops = [
    ...followAddress(link, (path, suffix) => {
      addressed = true;
      preview.visit(path, suffix);
    }),
    ...subscribeToEdits(kernel, link),
    ...explain(link, notice),
    kernel.on("failed", ({ summary, trace }) => {
      root.querySelector("details")?.remove();
      if (summary) status.after(failure(summary, trace));
    }),
    link.on("hello", ({ file }) => {
      const reached = view.value?.pages.find(({ path }) => path === file);
      if (!reached || file === shown.path || kernel.connection.value !== "live") return;
      shown.path = reached.path; // A link in the page has loaded it already.
      kernel.set("page", reached.id);
    }),
    link.on("ready", () => void link.call("reportHeight", null)),
    link.on("height", (height) => setHeight(Number(height) || FIRST_HEIGHT)),
    link.on("trial-height", (trial) => {
      const followsPage = holder.style.flexBasis === `${holder.offsetHeight}px`;
      holder.style.setProperty("--trial", trial && followsPage ? TRIALS[trial] : null);
    }),
    view.subscribe((now) => {
      if (!(now?.grant && now.page)) return;
      const opensAddress = addressed && !shown.grant;
      if (now.page.path !== shown.path && !opensAddress) preview.show(now.page.path);
      if (now.grant !== shown.grant) void preview.open(now.grant);
      shown = { grant: now.grant, path: now.page.path };
    }),
    effect(() => {
      const connection = kernel.connection.value;
      const trouble = view.value?.trouble ?? (view.value && !view.value.page ? text.noPage : "");
      const waiting = !view.value && kernel.queued.value ? text.waiting : "";
      const { words, address } = said.value;
      const state = connection === "live" ? trouble || waiting : connectionText(connection);
      status.textContent = state || words;
      if (state || !address) return;
      const anchor = Object.assign(document.createElement("a"), { target: "_blank", rel: "noopener noreferrer" });
      status.append(
        Object.assign(anchor, { text: address }, offerable(address) && !sealed(view.value?.grant) && { href: address }),
      );
    }),
  ];
  if (view.value || addressed) kernel.call("hello", {}).catch((error) => notice(error.message));
  else preview.startAhead();
  return () => {
    preview.remove();
    for (const stop of stops) stop();
  };
}

export default entry(mount);
