import { Check, CircleAlert, Folder, Image, MousePointerClick, NotebookText, Redo2, Undo2 } from "lucide";
import type { ToolUse, Turn, TurnInfo, Usage } from "../../../protocol/generated";
import { Button, fill, Icon, lazy, Spinner, services, useStudio } from "../../shared";
import { PermissionCard } from "./Permission";
import { chat } from "./state";
import { text } from "./text";
import { tools } from "./tools.text";

const LISTED_FILES = 8;
const FONTS = "assets/fonts/";

const NotebookCard = lazy(() => import("./NotebookCard.lazy"));

function Tool({ use }: { use: ToolUse }) {
  const verbs: Record<string, string | undefined> = tools;
  const { kernel } = useStudio();
  const running = use.status === "running";
  const hasCard =
    use.name === "query_data" || (use.status === "done" && /^(propose_cell|ask_for_data)$/.test(use.name));
  if (hasCard && !running) return null;
  const verb = (running && verbs[`${use.name}_running`]) || verbs[use.name] || use.name.replaceAll("_", " ");
  const failed = use.status === "failed";
  return (
    <div class={`tool ${use.status}`}>
      <div class="row">
        {running && kernel.connection.value !== "gone" ? (
          <Spinner />
        ) : (
          <Icon icon={use.status === "done" ? Check : CircleAlert} />
        )}
        <span class="clip">
          {failed ? verbs[`${use.name}_failed`] || text.refused : verb}{" "}
          <code>{use.subject || (failed && use.name)}</code>
        </span>
        {running && use.size > 1000 && <span>{(use.size / 1000).toFixed(1)}k</span>}
      </div>
      {use.error && <p>{use.error}</p>}
    </div>
  );
}

/** Models write Markdown unasked. Its bold, headings and code are shown as such, and it is never parsed as markup. */
function emphasised(said: string) {
  return said.split(/(`[^`\n]+`|\*\*[^*\n]+\*\*|^#{1,4} .+)/m).map((piece, index) => {
    if (index % 2 === 0) return piece;
    if (piece[0] === "`") return <code key={index}>{piece.slice(1, -1)}</code>;
    return <strong key={index}>{piece.replace(/^#+ |\*\*/g, "")}</strong>;
  });
}

function spent({ input_tokens, output_tokens, cost }: Usage): string {
  const count = new Intl.NumberFormat("en", { notation: "compact" }).format(input_tokens + output_tokens);
  return `${fill(text.tokens, { count })} · ${cost === null ? text.costUnknown : `$${cost.toFixed(cost < 0.1 ? 4 : 2)}`}`;
}

/** A font is many files, which would crowd out the others, so their folder stands for them. */
function listed(files: Turn["files"]): Turn["files"] {
  const others = files.filter(({ path }) => !path.startsWith(FONTS));
  return files.length - others.length > 1 ? [...others, { path: FONTS, before: "", after: "" }] : files;
}

function Outcome({ turn, undone }: TurnInfo) {
  const studio = useStudio();
  const files = turn.in_project ? turn.files : listed(turn.files);
  const more = files.length - LISTED_FILES;
  return (
    <div class={turn.files.length ? "outcome" : undefined}>
      <ul class={undone ? "undone" : undefined}>
        {files.slice(0, LISTED_FILES).map(({ path, before, after }) => (
          <li key={path} class="row">
            <code class="change">{before === null ? "+" : after === null ? "−" : "~"}</code>
            <code class="clip">{path}</code>
          </li>
        ))}
        {more > 0 && <li class="muted">{fill(text.more, { count: more })}</li>}
      </ul>
      <div class="row totals">
        <span class="muted grow">
          {[
            turn.status === "cancelled" && text.cancelled,
            !turn.files.length && !turn.directions.length && text.noFiles,
            turn.usage.requests && spent(turn.usage),
          ]
            .filter(Boolean)
            .join(" · ")}
        </span>
        {undone && <span class="muted">{text.undone}</span>}
        {turn.in_project && turn.files.length > 0 && studio.may("show_project") && (
          <Button
            onClick={() =>
              studio
                .act("show_project", { shown: true, turn: turn.project ? turn.id : null })
                .then(() => studio.show("changes"))
            }
          >
            {text.review}
          </Button>
        )}
        {!turn.in_project && turn.files.length > 0 && (
          <Button
            icon={undone ? Redo2 : Undo2}
            disabled={!studio.editable.value}
            onClick={() => studio.act(undone ? "redo_turn" : "undo_turn", { turn: turn.id })}
          >
            {undone ? text.redoTurn : text.undoTurn}
          </Button>
        )}
      </div>
    </div>
  );
}

function Held({ turn }: { turn: Turn }) {
  const studio = useStudio();
  const connected = chat(studio).model.value?.connected;
  return (
    <div class="row">
      <span class="muted grow">{connected ? text.notSent : text.held}</span>
      {connected && <Button onClick={() => studio.act("resend", { turn: turn.id })}>{text.sendNow}</Button>}
      <Discard turn={turn} />
    </div>
  );
}

function Discard({ turn }: { turn: Turn }) {
  const studio = useStudio();
  return (
    <Button look="plain" onClick={() => studio.act("cancel_turn", { turn: turn.id })}>
      {text.discard}
    </Button>
  );
}

function TurnProgress({ turn }: { turn: Turn }) {
  const { kernel } = useStudio();
  if (turn.status === "held") return <Held turn={turn} />;
  if (kernel.connection.value === "gone") return null;
  if (turn.items.some((item) => item.kind === "tool" && item.status === "running")) return null;
  return (
    <div class="row muted">
      <Spinner />
      <span class="grow">{turn.status === "queued" ? text.queued : turn.thinking ? text.thinking : text.working}</span>
      {turn.status === "queued" && <Discard turn={turn} />}
    </div>
  );
}

export function TurnView({ item }: { item: TurnInfo }) {
  const { turn } = item;
  const studio = useStudio();
  return (
    <article class="turn">
      <div class="request">
        {turn.element && (
          <div class="row muted">
            <Icon icon={MousePointerClick} class="small" />
            <span class="clip">{turn.element}</span>
          </div>
        )}
        {turn.project && (
          <div class="row muted" title={turn.project}>
            <Icon icon={Folder} class="small" />
            <span class="clip">{turn.project.split(/[\\/]/).pop()}</span>
          </div>
        )}
        {turn.cells && (
          <div class="row muted" title={turn.cells}>
            <Icon icon={NotebookText} class="small" />
            <span class="clip">{turn.cells}</span>
          </div>
        )}
        {turn.images.map((name) => (
          <div key={name} class="row muted">
            <Icon icon={Image} class="small" />
            <span class="clip">{name}</span>
          </div>
        ))}
        {turn.request}
      </div>
      {turn.items.map((part, index) =>
        part.kind === "tool" ? (
          <Tool key={index} use={part} />
        ) : part.kind === "note" ? (
          <p key={index} class={part.warning ? "notice warning" : "muted"}>
            {part.text}
          </p>
        ) : part.kind === "permission" ? (
          <PermissionCard key={index} turn={turn.id} permission={part} />
        ) : part.kind === "sent" || part.kind === "proposal" ? (
          <NotebookCard key={index} turn={turn} part={part} />
        ) : turn.withheld ? (
          <p key={index} class="muted">
            {text.withheld}
          </p>
        ) : (
          part.text.trim() && (
            <p key={index} class="said">
              {emphasised(part.text.trim())}
            </p>
          )
        ),
      )}
      {turn.directions.length > 0 && (
        <div class="row">
          <Button onClick={() => services.pages.showAlternatives(studio)}>{text.showDirections}</Button>
        </div>
      )}
      {turn.error && (
        <div class="notice error stack" role="alert">
          {turn.error}
          <div class="row">
            {!turn.retried && <Button onClick={() => studio.act("resend", { turn: turn.id })}>{text.retry}</Button>}
            {studio.may("connect_model") && !turn.by_coder && !turn.retried && !turn.kernel_stopped && (
              <Button onClick={() => (chat(studio).choosingModel.value = true)}>{text.changeModel}</Button>
            )}
          </div>
        </div>
      )}
      {["held", "queued", "running"].includes(turn.status) ? <TurnProgress turn={turn} /> : <Outcome {...item} />}
    </article>
  );
}
