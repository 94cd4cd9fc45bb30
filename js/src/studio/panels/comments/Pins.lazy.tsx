import "./comments.css";
import { useEffect } from "preact/hooks";
import type { Rect } from "../../../protocol/frame";
import type { CommentInfo } from "../../../protocol/generated";
import { fill, useStudio } from "../../shared";
import { text } from "./text";

const SIZE_PX = 24;

export default function Pins({ comments, boxes }: { comments: CommentInfo[]; boxes: (Rect | null)[] }) {
  const studio = useStudio();
  const scale = studio.scale.value;
  // The frame is told only where the pins are. What they say is not the mockup's to read.
  const places = comments.map(({ hash, source, below }) => ({ hash, source, below }));
  useEffect(() => {
    void studio.frame.call("mark", { group: "pins", places });
  }, [JSON.stringify(places), studio.frame.version.value]);
  useEffect(() => () => void studio.frame.call("mark", { group: "pins", places: [] }), []);

  return (
    <>
      {comments.map((comment, index) => {
        const box = boxes[index];
        if (!box || box.y + box.height < 0) return null;
        const earlier = boxes.slice(0, index).filter((other) => other?.x === box.x && other.y === box.y).length;
        const label = fill(text.pinNamed, { number: comment.number, text: comment.text });
        const [left, top] = [box.x, box.y].map((length) => Math.max(2, length * scale - SIZE_PX + 4));
        return (
          <button
            key={comment.id}
            type="button"
            class="comment-pin"
            style={{ position: "absolute", left: `${(left ?? 0) + earlier * SIZE_PX}px`, top: `${top}px` }}
            aria-label={label}
            title={label}
            onClick={() => studio.show("comments")}
          >
            {comment.number}
          </button>
        );
      })}
    </>
  );
}
