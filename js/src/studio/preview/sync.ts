// Keeps the main preview in step with the design: edits, the agent's drafts, and the page's own navigation.
import { signal } from "@preact/signals";
import { sealed } from "../../protocol/data";
import type { Drafted } from "../../protocol/generated";
import { fill } from "../catalogue";
import { register } from "../registry";
import { text } from "../shell/text";
import { perStudio, type Studio } from "../studio";
import { offerable, subscribeToEdits } from "./edits";

/** The file that an agent is writing, while the preview shows it. */
export const currentDraft = perStudio(() => signal<string | null>(null));

function followEdits(studio: Studio): (() => void)[] {
  const { frame, kernel } = studio;
  const draft = currentDraft(studio);
  let draftText = "";

  function showDraft({ path, offset, text: more }: Drafted) {
    if (more === null) {
      const saved = studio.view.value?.pages.some((page) => page.path === path);
      if (draft.value) frame.reload();
      if (draft.value && saved) void studio.act("show_page", { page: path });
      draft.value = null;
      draftText = "";
    } else if (offset <= draftText.length && !studio.view.value?.revision) {
      // Offsets count code points, which are never more than the string's length.
      draftText = (offset ? draftText : "") + more;
      if (draft.value && offset) void frame.call("draft", { text: more });
      else if (frame.ready.value) startDraft(path);
    }
  }

  function startDraft(path: string) {
    draft.value = path;
    void frame.call("draft", { path, text: draftText });
  }

  return [
    ...subscribeToEdits(kernel, frame, () => Boolean(draft.value)),
    kernel.on("draft", showDraft),
    frame.on("hello", () => {
      draft.value = null;
    }),
  ];
}

function followNavigation(studio: Studio): (() => void)[] {
  const offer = (address: string) =>
    studio.toast({
      text: fill(text.outsideLink, { address: String(address).slice(0, 300) }),
      action:
        offerable(address) && !sealed(studio.view.value?.grant)
          ? { label: text.openLink, run: () => open(address, "_blank", "noopener,noreferrer") }
          : undefined,
    });
  let returned = 0;
  return [
    studio.frame.on("hello", ({ file }) => {
      const view = studio.view.value;
      if (file !== view?.page?.path && view?.pages.some((page) => page.path === file)) {
        void studio.act("show_page", { page: file });
      }
    }),
    studio.frame.on("outside-link", offer),
    studio.frame.on("left", (address) => {
      offer(address);
      studio.frame.disconnect();
      // A page that leaves as soon as it loads is not brought back again and again.
      if (Date.now() - returned > 3000) studio.frame.reload();
      returned = Date.now();
    }),
  ];
}

register({ start: (studio) => [...followEdits(studio), ...followNavigation(studio)] });
