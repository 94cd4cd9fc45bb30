import "./stages.css";
import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Frame, FrameLink, useStudio } from "../../kit";

export const SIZES = { desktop: [1440, 900], tablet: [834, 1112], phone: [390, 844] } as const;

/** An element's size, as it changes. */
export function useRoom() {
  const element = useRef<HTMLDivElement>(null);
  const room = useSignal({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const target = element.current as HTMLElement;
    const measure = () => (room.value = { width: target.clientWidth, height: target.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(target);
    measure();
    return () => observer.disconnect();
  }, []);
  return { element, ...room.value };
}

interface Props {
  grant: string;
  path: string;
  size: readonly number[];
  scale: number;
  link?: FrameLink;
  /** It does not show the open design as it is now, so edits do not reach it. */
  fixed?: boolean;
  onReady?(): void;
}

/** A page at its real size, scaled to be looked at. */
export function Artboard({ grant, path, size: [width = 0, height = 0], scale, link: given, fixed, onReady }: Props) {
  const { kernel } = useStudio();
  const link = useMemo(() => given ?? new FrameLink(), [given]);
  useLayoutEffect(() => link.on("ready", () => onReady?.()), [link]);
  useEffect(() => (fixed ? undefined : kernel.on("files", () => link.reload())), [link, fixed]);
  return (
    <div class="artboard" style={{ width: `${width * scale}px`, height: `${height * scale}px` }}>
      <div style={{ width: `${width}px`, height: `${height}px`, transform: `scale(${scale})` }}>
        <Frame link={link} grant={grant} path={path} />
      </div>
    </div>
  );
}
