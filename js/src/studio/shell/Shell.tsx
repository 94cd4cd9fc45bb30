import "./shell.css";
import { useSignal } from "@preact/signals";
import { Hourglass, X } from "lucide";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useStudio } from "../studio";
import { Button, IconButton, Spinner } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { Slot } from "../ui/Slot";
import { Canvas } from "./Canvas";
import { runShortcut, stepBack } from "./keys";
import { Rail, Side } from "./Sides";
import { TopBar } from "./TopBar";
import { text } from "./text";

function Toasts() {
  const studio = useStudio();
  return (
    <div class="toasts" aria-live="polite">
      {studio.kernel.queued.value && studio.view.value && (
        <div class="toast">
          <Spinner />
          {text.queued}
        </div>
      )}
      {studio.toasts.value.map((toast) => (
        <div key={toast.text} class={`toast ${toast.error ? "error" : ""}`} role={toast.error ? "alert" : undefined}>
          <span class="grow">{toast.text}</span>
          {toast.action && (
            <Button
              onClick={() => {
                studio.dismiss(toast);
                toast.action?.run();
              }}
            >
              {toast.action.label}
            </Button>
          )}
          <IconButton icon={X} label={text.dismiss} onClick={() => studio.dismiss(toast)} />
        </div>
      ))}
    </div>
  );
}

function useJupyterIsDark(): boolean {
  const dark = useSignal(false);
  useLayoutEffect(() => {
    const read = () => (dark.value = document.body.dataset.jpThemeLight === "false");
    const observer = new MutationObserver(read);
    observer.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
    read();
    return () => observer.disconnect();
  }, []);
  return dark.value;
}

export function Shell() {
  const studio = useStudio();
  const element = useRef<HTMLElement>(null);
  const view = studio.view.value;
  const dark = useJupyterIsDark();

  useLayoutEffect(() => {
    const root = element.current as HTMLElement;
    const measure = () => (studio.width.value = root.offsetWidth || studio.width.value);
    const observer = new ResizeObserver(measure);
    observer.observe(root);
    measure();
    const stopListening = studio.frame.on("key", (key) => key === "Escape" && stepBack(studio));
    return () => {
      observer.disconnect();
      stopListening();
    };
  }, [studio]);

  // Fixed positioning is confined to the notebook's panel. A popover fills the window without moving the frame.
  useLayoutEffect(() => {
    const root = element.current as HTMLElement;
    root.popover = studio.maximised.value ? "manual" : null;
    if (studio.maximised.value) root.showPopover();
  }, [studio.maximised.value]);

  return (
    <section
      ref={element}
      class={`studio ${studio.narrow.value ? "narrow" : ""}`}
      style={{ colorScheme: dark ? "dark" : "light" }}
      aria-label={text.studio}
      tabIndex={-1}
      onKeyDown={(event) => runShortcut(studio, event)}
      onContextMenu={(event) => event.stopPropagation()}
    >
      {view ? (
        <>
          <TopBar view={view} />
          <div class="body">
            <Rail />
            <div class="work">
              <Side side="left" />
              <Canvas view={view} />
              <Side side="right" />
              <Slot name="work" />
            </div>
          </div>
        </>
      ) : (
        studio.kernel.queued.value && (
          <Empty icon={Hourglass} title={text.waitingForKernel} hint={text.waitingForKernelHint} />
        )
      )}
      <Toasts />
      {studio.dialog.value}
    </section>
  );
}
