import type { Rect } from "../../../protocol/frame";
import { useStudio } from "../../shared";
import { picker } from "./state";

const LABEL_ROOM_PX = 22;

/** Drawn over the frame and not in it, so the page is untouched and lines stay sharp at any zoom. */
export function Highlight({ box, kind, label }: { box: Rect; kind: string; label?: string }) {
  const scale = useStudio().scale.value;
  const px = (length: number) => `${length * scale}px`;
  return (
    <div
      class={`highlight ${kind}`}
      style={{ left: px(box.x), top: px(box.y), width: px(box.width), height: px(box.height) }}
    >
      {label && (
        <span class={box.y * scale < LABEL_ROOM_PX ? "inside" : undefined}>
          {String(label).slice(0, 60)} {Math.round(box.width)} × {Math.round(box.height)}
        </span>
      )}
    </div>
  );
}

export function Highlights() {
  const { hovered, box, marks } = picker(useStudio());
  return (
    <>
      {box.value && <Highlight kind="selected" box={box.value} />}
      {marks.value.others?.map((other, index) => other && <Highlight key={index} kind="also" box={other} />)}
      {hovered.value && <Highlight kind="hovered" {...hovered.value} />}
    </>
  );
}
