import "./artboard.css";
import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import { Frame, FrameLink, useStudio } from "../shared";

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
