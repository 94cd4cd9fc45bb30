import "./comments.css";
import { useSignal } from "@preact/signals";
import { Check, MessageSquareText, RotateCcw, Send, Trash2 } from "lucide";
import type { CommentInfo } from "../../../protocol/generated";
import { Button, Composer, Empty, Failure, fill, IconButton, useStudio } from "../../shared";
import { text } from "./text";

interface Props {
  send(ids?: string[]): unknown;
  reveal(comment: Pick<CommentInfo, "file" | "hash" | "source" | "below">): Promise<boolean>;
}

function Note({ comment, send, reveal }: Props & { comment: CommentInfo }) {
  const studio = useStudio();
  const { id, resolved, state, file, hash, source, below } = comment;
  const show = async () => (await reveal({ file, hash, source, below })) || studio.toast({ text: text.hidden });
  return (
    <li class="comment">
      <span class={`comment-pin ${comment.lost || resolved ? "faded" : ""}`}>{comment.number}</span>
      <button type="button" class="grow" disabled={comment.lost} onClick={show}>
        <span class="comment-text">{comment.text}</span>
        <span class="muted clip">
          {[state !== "open" && text[state], comment.name, file].filter(Boolean).join(" · ")}
        </span>
        {comment.lost && <span class="comment-lost">{text.lost}</span>}
      </button>
      {comment.sent && state !== "working" && !resolved && (
        <IconButton icon={Send} label={text.sendAgain} disabled={!studio.editable.value} onClick={() => send([id])} />
      )}
      <IconButton
        icon={resolved ? RotateCcw : Check}
        label={resolved ? text.reopen : text.resolve}
        onClick={() => studio.act("resolve_comment", { id, resolved: !resolved })}
      />
      {resolved && (
        <IconButton icon={Trash2} label={text.remove} onClick={() => studio.act("remove_comment", { id })} />
      )}
    </li>
  );
}

export default function List({ send, reveal }: Props) {
  const studio = useStudio();
  const typed = useSignal("");
  const { comments = [], trouble } = studio.kernel.latest("pending").value ?? {};
  const selection = studio.kernel.latest("selection").value?.selection;
  const [open, resolved] = [false, true].map((state) => comments.filter((comment) => comment.resolved === state));
  const unsent = open?.filter(({ sent }) => !sent).length ?? 0;
  const notes = (list: CommentInfo[] = []) => (
    <ul>
      {list.map((comment) => (
        <Note key={comment.id} comment={comment} send={send} reveal={reveal} />
      ))}
    </ul>
  );
  return (
    <>
      <Failure of={trouble} />
      {comments.length ? (
        <div class="scroll">
          {notes(open)}
          {Boolean(resolved?.length) && (
            <details class="section">
              <summary>{fill(text.resolved, { count: resolved?.length ?? 0 })}</summary>
              {notes(resolved)}
            </details>
          )}
        </div>
      ) : (
        <Empty icon={MessageSquareText} title={text.emptyTitle} hint={text.emptyHint}>
          {!studio.selecting.value && <Button onClick={() => (studio.selecting.value = true)}>{text.pick}</Button>}
        </Empty>
      )}
      <div class="stack padded">
        {selection && !selection.lost && (
          <Composer
            label={text.note}
            placeholder={fill(text.about, { name: selection.element.name })}
            value={typed}
            focusOn={studio.selecting.value && selection.serial}
            onSubmit={async (note) => (await studio.act("comment", { text: note })) !== undefined}
          >
            <span class="grow" />
            <Button type="submit" disabled={!typed.value.trim()}>
              {text.add}
            </Button>
          </Composer>
        )}
        {unsent > 0 && (
          <Button look="primary" icon={Send} disabled={!studio.editable.value} onClick={() => send()}>
            {fill(text.send, { count: unsent })}
          </Button>
        )}
      </div>
    </>
  );
}
