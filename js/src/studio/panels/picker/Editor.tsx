import { X } from "lucide";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button, Composer, IconButton, keysOf, Slot, services, useStudio } from "../../shared";
import { ARROWS, mayAsk, moveSelection, picker } from "./state";
import { Provenance, Trail } from "./Trail";
import { text } from "./text";

const GAP = 10;
/** The keys that act on the picked element although the field has the focus. */
const ELEMENT_KEYS = ["f2", "mod+d"];
/** These also edit text, so they act on the element only until something is typed. */
const KEYS_BEFORE_TYPING = ["delete", "[", "]", "mod+z", "mod+shift+z"];

/** Below the element, else above it, else beside it, and always inside the canvas. */
function place(editor: HTMLElement, target: DOMRect | undefined): void {
  const canvas = (editor.offsetParent as HTMLElement | null)?.getBoundingClientRect();
  if (!canvas || !target) return;
  const { offsetWidth: width, offsetHeight: height } = editor;
  const within = (value: number, room: number) => Math.max(GAP, Math.min(value, room - GAP));
  const [below, above] = [target.bottom - canvas.top + GAP, target.top - canvas.top - GAP - height];
  const top = below + height + GAP <= canvas.height ? below : above >= GAP ? above : null;
  editor.style.top = `${within(top ?? canvas.height, canvas.height - height)}px`;
  editor.style.left = `${within((top === null ? target.right + GAP : target.left) - canvas.left, canvas.width - width)}px`;
}

/** The small editor that opens beside a pick. */
export function Editor() {
  const studio = useStudio();
  const state = picker(studio);
  const element = useRef<HTMLElement>(null);
  const selection = studio.kernel.latest("selection").value?.selection;
  const coder = services.chat.state(studio).coder.value;
  const moves = [
    state.box.value,
    studio.scale.value,
    studio.width.value,
    studio.open.left.value,
    studio.open.right.value,
    state.typed.value,
    selection,
  ];
  const open = state.editing.value > 0 && mayAsk(studio);

  useLayoutEffect(() => {
    if (element.current)
      place(element.current, studio.root.querySelector(".highlight.selected")?.getBoundingClientRect());
  }, [open, ...moves]);

  const typedAtPick = useRef(0);
  if (state.typed.value || !open) typedAtPick.current = state.editing.value;

  if (!open) return null;

  function close() {
    state.editing.value = 0;
    studio.focus();
  }

  async function ask(request: string, to: "designer" | "coder" = coder ? "coder" : "designer") {
    const sent =
      (await state.delivered) && (await services.chat.submit(studio, { text: request, about: "selection", to }));
    if (sent) close();
    return sent;
  }

  async function askDesigner() {
    if (await ask(state.typed.value, "designer")) state.typed.value = "";
  }

  async function park() {
    if (!(await state.delivered) || (await studio.act("park", { request: state.typed.value })) === undefined) return;
    state.typed.value = "";
    close();
    studio.toast({ text: text.parked });
  }

  async function runCommand(keys: string) {
    if (!(await state.delivered)) return;
    const command = studio.commands().find((item) => item.keys === keys);
    if (!command || command.disabled) return;
    if (keys === "delete") close();
    command.run();
  }

  function keyDown(event: KeyboardEvent) {
    const [keys, untouched] = [keysOf(event), typedAtPick.current !== state.editing.value];
    if (ELEMENT_KEYS.includes(keys) || (untouched && KEYS_BEFORE_TYPING.includes(keys))) {
      event.preventDefault();
      void runCommand(keys);
    }
    const direction = state.typed.value ? undefined : ARROWS[event.key];
    if (direction || event.key === "Escape") event.preventDefault();
    if (direction) void moveSelection(studio, direction);
    else if (event.key === "Escape") close();
  }

  return (
    <section ref={element} class="pick-editor" aria-label={text.editor}>
      <div class="row">
        <Trail />
        <IconButton icon={X} label={text.close} onClick={close} />
      </div>
      <Provenance />
      <Slot name="pick-status" />
      <Composer
        label={text.describe}
        placeholder={text.placeholder}
        value={state.typed}
        focusOn={state.editing.value}
        onSubmit={ask}
        onKeyDown={keyDown}
      >
        <services.data.Mentions value={state.typed} />
        <span class="muted grow clip keys">{state.typed.value ? "" : text.keys}</span>
        <Slot name="pick-actions" />
        <Button look="plain" disabled={!state.typed.value.trim()} onClick={park}>
          {text.park}
        </Button>
        <div class="row">
          {coder && (
            <Button disabled={!state.typed.value.trim()} onClick={askDesigner}>
              {text.askDesigner}
            </Button>
          )}
          <Button type="submit" look="primary" disabled={!state.typed.value.trim()}>
            {coder ? text.askCoder : text.ask}
          </Button>
        </div>
      </Composer>
      <button type="button" class="muted clip place" onClick={() => studio.show("inspect")}>
        {selection && `${selection.element.file}:${selection.element.line}`}
        {selection ? ` · ${text.inspect}` : text.inspect}
      </button>
    </section>
  );
}
