import "./mentions.css";
import { type Signal, useSignal } from "@preact/signals";
import { useEffect, useId, useLayoutEffect, useRef } from "preact/hooks";
import { fill, useLoaded, useStudio } from "../../shared";
import { ListOption } from "../../ui/ListOption";
import { useSettled } from "../../ui/useSettled";
import { text } from "./notebook.text";

const BEGUN = /(?<![\w@/])@([\p{L}\p{N}_]*)$/u;
const SHOWN = 6;

/** Put it in a Composer. After an @ it lists the kernel's variables, and it says which ones sending will bind. */
export function Mentions({ value }: { value: Signal<string> }) {
  return useStudio().may("bind_variable") && value.value.includes("@") && <Choices value={value} />;
}

function Choices({ value }: { value: Signal<string> }) {
  const { kernel } = useStudio();
  const [id, box] = [useId(), useRef<HTMLDivElement>(null)];
  const [caret, active] = [useSignal(-1), useSignal(0)];
  const field = () => box.current?.closest("form")?.querySelector("textarea") as HTMLTextAreaElement;
  const bindable = kernel.latest("bindable").value;
  const begun = caret.value < 0 ? undefined : value.value.slice(0, caret.value).match(BEGUN)?.[1];
  const variables = bindable?.variables ?? [];
  // A name that is whole needs no choosing, so that Enter sends.
  const open = begun !== undefined && !variables.some(({ name }) => name === begun);
  const found = variables
    .filter(({ name }) => open && name.toLowerCase().includes(begun.toLowerCase()))
    .slice(0, SHOWN);
  const request = useSettled(value.value);
  const named = useLoaded(() => kernel.call("mentioned_variables", { request }), [request, bindable]);

  function choose(name: string) {
    const [input, end] = [field(), caret.value];
    input.setRangeText(`${name} `, end - (begun?.length ?? 0), end, "end");
    input.dispatchEvent(new Event("input"));
    input.focus();
  }

  function keyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const isOurs = step || ["Enter", "Tab", "Escape"].includes(event.key);
    if (!found.length || !isOurs || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    event.stopPropagation();
    if (step) active.value = (active.value + step + found.length) % found.length;
    else if (event.key === "Escape") caret.value = -1;
    else choose(found[active.value]?.name ?? "");
  }

  useLayoutEffect(() => {
    const [input, stopping] = [field(), new AbortController()];
    const { signal } = stopping;
    const follow = () => {
      caret.value = input.selectionEnd;
      active.value = 0;
    };
    follow();
    for (const type of ["input", "click"]) input.addEventListener(type, follow, { signal });
    input.addEventListener("keyup", ({ key }) => /Left|Right|Home|End/.test(key) && follow(), { signal });
    return () => stopping.abort();
  }, []);

  useLayoutEffect(() => {
    if (!found.length) return;
    const input = field();
    const form = input.form as HTMLFormElement;
    form.addEventListener("keydown", keyDown, true);
    input.setAttribute("aria-controls", id);
    input.setAttribute("aria-activedescendant", `${id}-${active.value}`);
    return () => {
      form.removeEventListener("keydown", keyDown, true);
      for (const name of ["aria-controls", "aria-activedescendant"]) input.removeAttribute(name);
    };
  });

  // Outside IPython nothing announces that a cell has run.
  useEffect(() => void kernel.call("variables", {}).catch(() => undefined), []);

  return (
    <div ref={box} class="mentions">
      {found.length > 0 ? (
        <div id={id} role="listbox" aria-label={text.variables}>
          {found.map(({ name, type }, index) => (
            <ListOption key={name} id={`${id}-${index}`} active={index === active.value} onClick={() => choose(name)}>
              <span class="grow clip">{name}</span>
              <span class="muted clip">{type}</span>
            </ListOption>
          ))}
        </div>
      ) : (
        (named.error || Boolean(named.value?.length)) && (
          <p class={named.error ? "notice warning" : "muted"} role="status">
            {named.error?.message ?? fill(text.willBind, { names: named.value?.join(", ") ?? "" })}
          </p>
        )
      )}
    </div>
  );
}
