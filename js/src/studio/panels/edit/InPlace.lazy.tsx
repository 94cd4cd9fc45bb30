// Typing happens in the Studio's own field, laid over the text and mirrored into the page.
import "./inplace.css";
import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { TextRun } from "../../../frame/features/unsavedEdits";
import { sealed } from "../../../protocol/data";
import { fill, useStudio } from "../../shared";
import type { EditState } from "./state";
import { text } from "./text";

/** `was` is the text in the file, and `first` is how the field first showed it. */
type Run = TextRun & { of: number; was: string; first: string };

// A frame may send any styles, and these are the ones that can load nothing.
const COPIED = /^(color|font-\w+|letter-spacing|line-height|text-align|text-transform)$/;
const MAX_COVERED_LINES = 200;
const collapsed = (value: string) => value.replace(/[ \t\r\n\f]+/g, " ").replace(/^ | $/g, "");

function Field({ editState, run }: { editState: EditState; run: Run }) {
  const studio = useStudio();
  const field = useRef<HTMLTextAreaElement>(null);
  const box = useSignal(run.box);
  const typed = useSignal(run.first);
  const finished = useRef(false);

  useLayoutEffect(() => {
    field.current?.focus({ preventScroll: true });
    field.current?.select();
    return () => void (finished.current || studio.frame.call("try-text", null));
  }, []);

  async function show(value: string) {
    typed.value = value;
    box.value = (await studio.frame.call("try-text", value)) ?? box.value;
  }

  async function finish(keep: boolean) {
    if (finished.current) return;
    finished.current = true;
    // The page must be as the file has it before the edit arrives. Until then this field covers the old text.
    void studio.frame.call("try-text", null);
    const changed = keep && typed.value !== run.first;
    if (
      changed &&
      !(await editState.edit("set_text", {
        of: run.of,
        text: typed.value,
        part: run.part,
        was: run.was,
        breaks: !run.keepsLines,
      }))
    ) {
      editState.picker.typed.value ||= fill(text.request, { text: run.first }) + typed.value;
    } else if (editState.typingAt.value?.point && !studio.selecting.value) void studio.act("select", { pick: null });
    if (studio.root.activeElement === field.current) studio.focus();
    editState.typingAt.value = null;
  }

  function keyDown(event: KeyboardEvent) {
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key !== "Escape" && (event.key !== "Enter" || event.shiftKey)) return;
    event.preventDefault();
    void finish(event.key === "Enter");
  }

  const { x, y, width, height, start, end } = box.value;
  const size = Number.parseFloat(run.styles["font-size"] ?? "") || 16;
  const leading = Number.parseFloat(run.styles["line-height"] ?? "") || size * 1.2;
  const lines = Math.max(1, Math.round((height - size * 1.2) / leading) + 1);
  // The backdrop hides the page's own copy of the text, and spares what shares its first and last line.
  const given = run.styles["background-color"] ?? "";
  const colour = CSS.supports("color", given) ? given : "white";
  const fillOf = (left: number, top: number, across: number) =>
    `linear-gradient(${colour} 0 0) ${left}px ${top}px / ${across + 2}px ${leading + 1}px no-repeat`;
  const rows = Array.from({ length: Math.min(lines, MAX_COVERED_LINES) }, (_, line) =>
    fillOf(line ? 0 : Number(start), line * leading, Number(line === lines - 1 ? end : width)),
  );
  return (
    <div class="in-place" style={{ transform: `scale(${studio.scale.value})` }}>
      <textarea
        ref={field}
        aria-label={text.inPlace}
        wrap={lines > 1 ? "soft" : "off"}
        value={typed.value}
        style={{
          ...Object.fromEntries(Object.entries(run.styles).filter(([name]) => COPIED.test(name))),
          background: rows.join(),
          textIndent: `${start}px`,
          left: `${x}px`,
          top: `${y + (height - lines * leading) / 2}px`,
          width: `${Math.max(width + 2, size)}px`,
          height: `${lines * leading}px`,
        }}
        onInput={(event) => show(event.currentTarget.value)}
        onKeyDown={keyDown}
        onBlur={() => finish(true)}
      />
    </div>
  );
}

export default function InPlace({ editState }: { editState: EditState }) {
  const studio = useStudio();
  const run = useSignal<Run | null>(null);
  const request = editState.typingAt.value;

  async function start(point: { x: number; y: number } | null): Promise<Run | null> {
    editState.picker.editing.value = 0;
    if (point && !studio.selecting.value) await editState.picker.expectPick(studio.frame.call("pick-at", point));
    if (!(await editState.picker.delivered)) return null;
    const of = studio.kernel.latest("selection").value?.selection?.serial ?? 0;
    const [shown, written] = await Promise.all([
      studio.frame.call("text-run", point),
      studio.act("written_texts", { of }),
    ]);
    if (!written) return null;
    const was = shown ? written[shown.part] : undefined;
    if (shown && was !== undefined && collapsed(was) === collapsed(shown.text)) {
      return {
        ...shown,
        of,
        was,
        first: shown.keepsLines ? was : collapsed(was),
      };
    }
    const ask = () => {
      studio.selecting.value = true;
      // What a page with real rows shows must not reach a model.
      const quoted = sealed(studio.view.value?.grant) ? "…" : collapsed(String(shown?.text)).slice(0, 200);
      editState.picker.typed.value = fill(text.request, { text: quoted });
      editState.picker.editing.value++;
    };
    studio.toast(shown ? { text: text.byScript, action: { label: text.askAgent, run: ask } } : { text: text.noText });
    return null;
  }

  useEffect(() => {
    run.value = null;
    if (!request) return;
    void start(request.point).then((started) => {
      run.value = started;
      if (!started) editState.typingAt.value = null;
    });
  }, [request]);

  return request && run.value ? <Field editState={editState} run={run.value} /> : null;
}
