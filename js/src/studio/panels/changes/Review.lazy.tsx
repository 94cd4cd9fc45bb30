import "./changes.css";
import { useSignal } from "@preact/signals";
import { Check, Columns2, GitCompareArrows, Undo2 } from "lucide";
import type { FileChanges, HunkInfo, Piece, TurnChanges } from "../../../protocol/generated";
import { Button, Empty, Failure, fill, IconButton, type Studio, useLoaded, useStudio } from "../../shared";
import { dateAndTime } from "../../ui/formats";
import { BeforeAfter } from "./BeforeAfter";
import { text } from "./text";
import { ConfirmUndo, Redo } from "./Undo";

const PAGE_OF_HUNKS = 60;
type Open = (studio: Studio, path: string, line?: number) => void;

function Side({ pieces, as: Mark }: { pieces: Piece[]; as: "del" | "ins" }) {
  if (!pieces.length) return null;
  return (
    <pre class={`hunk-${Mark}`}>
      {pieces.map((piece, index) => (piece.changed ? <Mark key={index}>{piece.text}</Mark> : piece.text))}
    </pre>
  );
}

function Hunk({ hunk, file, openFile }: { hunk: HunkInfo; file: FileChanges; openFile: Open }) {
  const studio = useStudio();
  const ids = [hunk.id];
  const wordless = !hunk.before.length && !hunk.after.length;
  return (
    <li class="hunk">
      <div class="row">
        <button
          type="button"
          class="muted hunk-place"
          disabled={file.kind === "removed"}
          onClick={() => openFile(studio, file.path, hunk.line)}
        >
          {file.binary ? text.binary : wordless ? text.noText : fill(text.line, { line: hunk.line })}
        </button>
        <span class="grow" />
        <Button
          look="plain"
          disabled={!studio.filesEditable.value}
          onClick={() => studio.act("revert_changes", { ids })}
        >
          {text.revert}
        </Button>
        <Button look="plain" onClick={() => studio.act("accept_changes", { ids })}>
          {text.accept}
        </Button>
      </div>
      <Side pieces={hunk.before} as="del" />
      <Side pieces={hunk.after} as="ins" />
      {hunk.conflict && (
        <div class="notice warning">
          {text.conflict}
          <pre>{hunk.now || (file.binary ? text.binary : text.gone)}</pre>
        </div>
      )}
    </li>
  );
}

function File({ file, openFile }: { file: FileChanges; openFile: Open }) {
  const studio = useStudio();
  const { ids, path } = file;
  return (
    <li class="changed-file">
      <div class="row">
        <code class="clip" title={path}>
          {path}
        </code>
        <span class="muted grow">{text[file.kind] || (ids.length > 1 && fill(text.count, { count: ids.length }))}</span>
        <IconButton
          icon={Undo2}
          label={fill(text.revertFile, { path })}
          disabled={!studio.filesEditable.value}
          onClick={() => studio.act("revert_changes", { ids })}
        />
        <IconButton
          icon={Check}
          label={fill(text.acceptFile, { path })}
          onClick={() => studio.act("accept_changes", { ids })}
        />
      </div>
      <ul>
        {file.hunks.map((hunk) => (
          <Hunk key={hunk.id} hunk={hunk} file={file} openFile={openFile} />
        ))}
      </ul>
    </li>
  );
}

function Turn({ turn, openFile }: { turn: TurnChanges; openFile: Open }) {
  const studio = useStudio();

  async function undo() {
    if (turn.unsure.length) studio.dialog.value = <ConfirmUndo turn={turn} />;
    else await studio.act("revert_turn", { turn: turn.id });
  }
  function compare() {
    studio.present(() => <BeforeAfter turn={turn} />);
    studio.open.right.value = null;
  }
  return (
    <li class="changed-turn">
      <h3>{turn.label}</h3>
      <p class="muted">{[text[turn.author], turn.after, dateAndTime(turn.time)].join(" · ")}</p>
      <div class="row">
        <Button look="primary" icon={Undo2} disabled={!studio.filesEditable.value} onClick={undo}>
          {text.undoTurn}
        </Button>
        <Button onClick={() => studio.act("accept_changes", { ids: turn.files.flatMap(({ ids }) => ids) })}>
          {text.acceptTurn}
        </Button>
        {!studio.project.value && (
          <Button look="plain" icon={Columns2} onClick={compare}>
            {text.compare}
          </Button>
        )}
      </div>
      <ul>
        {turn.files.map((file) => file.hunks.length > 0 && <File key={file.path} file={file} openFile={openFile} />)}
      </ul>
    </li>
  );
}

function List({ openFile }: { openFile: Open }) {
  const studio = useStudio();
  const limit = useSignal(PAGE_OF_HUNKS);
  const { value: turns, error } = useLoaded(
    () => studio.kernel.call("changes", { limit: limit.value }),
    [studio.kernel.latest("pending").value, limit.value],
  );
  if (error) return <Failure of={error} />;
  if (!turns) return null;
  if (!turns.length) return <Empty icon={GitCompareArrows} title={text.emptyTitle} hint={text.emptyHint} />;
  const count = turns.flatMap(({ files }) => files).reduce((sum, { ids }) => sum + ids.length, 0);
  const more = Math.min(count - limit.value, PAGE_OF_HUNKS);
  return (
    <>
      <div class="row changes-summary">
        <span class="muted grow">{fill(text.count, { count })}</span>
        <Button look="plain" title={text.clearHint} onClick={() => studio.act("clear_changes", {})}>
          {text.clear}
        </Button>
      </div>
      <ol class="scroll">
        {turns.map((turn) => turn.files[0]?.hunks[0] && <Turn key={turn.id} turn={turn} openFile={openFile} />)}
        {more > 0 && (
          <li class="padded">
            <Button onClick={() => (limit.value += PAGE_OF_HUNKS)}>{fill(text.more, { count: more })}</Button>
          </li>
        )}
      </ol>
    </>
  );
}

export default function Review({ openFile }: { openFile: Open }) {
  const project = useStudio().project.value;
  return (
    <>
      {project && <Redo key={project} />}
      <List openFile={openFile} />
    </>
  );
}
