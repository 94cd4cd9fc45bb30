import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { importCode, type Studio, useStudio } from "../../shared";
import { text } from "./text";

async function moduleOf(studio: Studio, title: string) {
  const module = await importCode(await studio.kernel.call("panel_module", { title }));
  if (typeof module.default !== "function") throw new Error(text.noDefault);
  return module.default;
}

/** An extension's panel, in a shadow root of its own so that its styles stay there. A failure goes to the guard. */
function Hosted({ title }: { title: string }) {
  const studio = useStudio();
  const holder = useRef<HTMLDivElement>(null);
  const failure = useSignal<Error | undefined>();

  useEffect(() => {
    const el = document.createElement("div");
    holder.current?.attachShadow({ mode: "open" }).append(el);
    const ended = new AbortController();
    const fail = (error: unknown) => (failure.value = error instanceof Error ? error : new Error(String(error)));
    const call = (name: string, given = {}) => studio.kernel.call("panel_call", { title, name, arguments: given });
    function onChange(listener: () => unknown) {
      if (ended.signal.aborted) return;
      const stop = studio.kernel.on("history", () => Promise.resolve().then(listener).catch(fail));
      ended.signal.addEventListener("abort", stop);
    }
    moduleOf(studio, title)
      .then((render) => ended.signal.aborted || render({ el, call, onChange, signal: ended.signal }))
      .catch(fail);
    return () => ended.abort();
  }, []);

  if (failure.value) throw failure.value;
  // The Studio cannot see a text field inside the shadow root, and would take typing there for its shortcuts.
  const keep = (event: KeyboardEvent) => event.key === "Escape" || event.stopPropagation();
  // biome-ignore lint/a11y/noStaticElementInteractions: it only stops keys from bubbling
  return <div ref={holder} class="scroll padded" onKeyDown={keep} />;
}

export default function ExtensionPanel({ title }: { title: string }) {
  return <Hosted key={useStudio().view.value?.design?.id} title={title} />;
}
