import { useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Frame, FrameLink, useStudio } from "../../kit";
import { text } from "../../text/app";

const PHONE_WIDTH = 390;

/** The design in the app's shape. An upright app is compared with the phone layout. */
export function Beside({ size }: { size: [number, number] }) {
  const studio = useStudio();
  const link = useMemo(() => new FrameLink(), []);
  const holder = useRef<HTMLElement>(null);
  const room = useSignal(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => (room.value = holder.current?.offsetWidth ?? 0));
    observer.observe(holder.current as HTMLElement);
    const stop = studio.kernel.on("files", () => link.reload());
    return () => {
      observer.disconnect();
      stop();
    };
  }, [studio]);
  const view = studio.view.value;
  const ratio = size[0] / size[1];
  const width = ratio < 1 && view?.viewport === "desktop" ? PHONE_WIDTH : (view?.size[0] ?? PHONE_WIDTH);
  return (
    <div class="app-room">
      <section
        ref={holder}
        class="app-design"
        aria-label={text.design}
        style={{ aspectRatio: ratio, width: `min(100cqw, 100cqh * ${ratio})` }}
      >
        <div style={{ width: `${width}px`, height: `${width / ratio}px`, transform: `scale(${room.value / width})` }}>
          {view?.grant && view.page && <Frame link={link} grant={view.grant} path={view.page.path} />}
        </div>
      </section>
    </div>
  );
}
