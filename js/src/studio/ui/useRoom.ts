import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";

/** An element's size, as it changes. */
export function useRoom() {
  const element = useRef<HTMLDivElement>(null);
  const room = useSignal({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const target = element.current as HTMLElement;
    // A notebook gives cells that are out of sight no size.
    const measure = () =>
      target.offsetWidth && (room.value = { width: target.offsetWidth, height: target.offsetHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(target);
    measure();
    return () => observer.disconnect();
  }, []);
  return { element, ...room.value };
}
