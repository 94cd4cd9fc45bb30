import { useLayoutEffect, useRef } from "preact/hooks";
import type { Scrolls, Stores } from "../../protocol/frame";
import { fileAddress } from "./addresses";
import type { FrameLink } from "./link";
import { Wrapper } from "./wrapper";

interface Props {
  link: FrameLink;
  grant: string;
  path: string;
  /** The name under which the mockup's storage outlasts this frame. Without one it is not kept. */
  storageKey?: string;
}

const MAX_KEPT_CHARACTERS = 500_000;

function kept(key: string | undefined): Stores | undefined {
  return JSON.parse((key && sessionStorage.getItem(key)) ?? "null") ?? undefined;
}

/** A sandboxed page of a design, filling its parent. A reload keeps its scroll position, fragment and storage. */
export function Frame({ link, grant, path, storageKey }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const state = useRef({ path, suffix: "", scrolls: {} as Scrolls, stores: kept(storageKey) }).current;
  const moveTo = (next: string) => next !== state.path && Object.assign(state, { path: next, suffix: "", scrolls: {} });

  useLayoutEffect(() => {
    const wrapper = new Wrapper(holder.current as HTMLElement, fileAddress(grant), link);
    link.reload = () =>
      void wrapper.load(fileAddress(grant, state.path) + state.suffix, {
        stores: state.stores,
        scrolls: state.scrolls,
      });
    moveTo(path);
    link.reload();
    return () => wrapper.remove();
  }, [link, grant]);

  useLayoutEffect(() => {
    if (moveTo(path)) link.reload();
  }, [path]);

  useLayoutEffect(() => {
    const stops = [
      link.on("hello", (page) => moveTo(page.file)),
      link.on("scrolled", (scrolls) => Object.assign(state, { scrolls })),
      link.on("located", (suffix) => Object.assign(state, { suffix: /^[?#]/.test(suffix) ? suffix : "" })),
      link.on("stored", (stores) => {
        state.stores = stores;
        const saved = JSON.stringify(stores);
        if (storageKey && saved.length < MAX_KEPT_CHARACTERS) sessionStorage.setItem(storageKey, saved);
      }),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }, [link, storageKey]);

  return <div ref={holder} class="frame" />;
}
