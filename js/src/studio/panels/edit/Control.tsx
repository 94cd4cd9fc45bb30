// One value: typed, stepped with the arrow keys, dragged by its label, or chosen from a swatch or slider.
import "./edit.css";
import { useSignal } from "@preact/signals";
import { Type } from "lucide";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { Slider } from "../../../protocol/generated";
import { fill, IconButton, useStudio } from "../../shared";
import { text } from "./text";

export interface ControlProps {
  label: string;
  value: string;
  /** Shown under the label. */
  detail?: string;
  placeholder?: string;
  disabled?: boolean;
  colour?: boolean;
  font?: boolean;
  /** The value with the tokens that it names filled in, for the swatch. */
  resolved?: string;
  /** How far one key press or two pixels of drag change a number that has no unit. */
  step?: number;
  signed?: boolean;
  slider?: Slider | null;
  choices?: string[] | null;
  suggestions?: string[];
  /** Show a value without saving it, or with null stop showing one. */
  onTry?(value: string | null): void;
  /** A gesture has ended. Resolves to whether the value was taken. */
  onCommit(value: string): Promise<boolean>;
}

const NUMBER = /^(-?\d*\.?\d+)([a-z%]*)$/i;

/** Any CSS colour as the six digits that a colour input takes. */
function hex(colour: string): string {
  const paint = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!paint) return "#000000";
  paint.fillStyle = colour;
  paint.fillRect(0, 0, 1, 1);
  const channels = [...paint.getImageData(0, 0, 1, 1).data].slice(0, 3);
  return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

/** A computed value as a person would write it. */
export function readable(value: string): string {
  if (value === "rgba(0, 0, 0, 0)") return "transparent";
  return /^rgb\([^)]*\)$/.test(value) ? hex(value) : value.replace(/(\.\d\d)\d+px/g, "$1px");
}

export function Control(props: ControlProps) {
  const { label, value, disabled, slider, choices, onTry, onCommit } = props;
  const studio = useStudio();
  const id = useId();
  const draft = useSignal<string | null>(null);
  const gesture = useRef({ unsaved: false, x: 0, from: "" }).current;
  const shown = draft.value ?? value;
  const painted = draft.value ?? props.resolved ?? value;

  useLayoutEffect(() => {
    if (!gesture.unsaved) draft.value = null;
  }, [value]);
  useLayoutEffect(() => () => void (gesture.unsaved && onTry?.(null)), []);

  function attempt(next: string) {
    gesture.unsaved = true;
    draft.value = next;
    onTry?.(next);
  }

  function cancel() {
    gesture.unsaved = false;
    draft.value = null;
    onTry?.(null);
  }

  async function commit() {
    if (!gesture.unsaved || draft.value === null) return;
    if (draft.value === value) return cancel();
    gesture.unsaved = false;
    const taken = await onCommit(draft.value);
    if (gesture.unsaved) return;
    // A value that was taken stays in sight until the kernel reports it. What follows an empty one is not known.
    if (taken && draft.value) onTry?.(null);
    else cancel();
  }

  function stepped(from: string, steps: number): string | undefined {
    const [, number, unit = ""] = (from === "normal" && props.step === 1 ? "0px" : from).match(NUMBER) ?? [];
    if (number === undefined || !props.step) return undefined;
    const next = Number(number) + steps * (/em$/.test(unit) ? 0.05 : unit ? 1 : props.step);
    return `${Number((props.signed ? next : Math.max(0, next)).toFixed(3))}${unit}`;
  }

  function keyDown(event: KeyboardEvent) {
    if (event.isComposing) return;
    const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    const next = direction && stepped(shown, direction * (event.shiftKey ? 10 : 1));
    if (next) attempt(next);
    else if (event.key === "Enter") void commit();
    else if (event.key === "Escape" && gesture.unsaved) cancel();
    else return;
    event.preventDefault();
  }

  async function chooseFont() {
    const { FontPicker } = await studio.load(import("./pickers.lazy"));
    studio.dialog.value = <FontPicker value={painted} choose={onCommit} />;
  }

  const draggable = !disabled && stepped(shown, 0) !== undefined;
  const typing = { disabled, onInput: (event: Event) => attempt((event.target as HTMLInputElement).value) };
  return (
    <div class="knob">
      <label
        for={id}
        class={draggable ? "draggable" : undefined}
        title={label}
        onPointerDown={(event) => {
          if (!draggable) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          Object.assign(gesture, { x: event.clientX, from: shown });
        }}
        onPointerMove={(event) => {
          if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
          const steps = Math.trunc((event.clientX - gesture.x) / 2);
          attempt((steps && stepped(gesture.from, steps)) || gesture.from);
        }}
        onLostPointerCapture={commit}
      >
        <span class="clip">{label}</span>
        {props.detail && <code class="clip">{props.detail}</code>}
      </label>
      {props.colour && !disabled && (
        <span class="knob-swatch" style={{ "--colour": CSS.supports("color", painted) ? painted : "transparent" }}>
          <input
            type="color"
            aria-label={fill(text.swatch, { name: label })}
            value={hex(painted)}
            {...typing}
            onChange={commit}
          />
        </span>
      )}
      {props.font && !disabled && (
        <IconButton class="knob-font" icon={Type} label={fill(text.chooseFont, { name: label })} onClick={chooseFont} />
      )}
      {slider && (
        <input
          type="range"
          aria-label={fill(text.slider, { name: label })}
          min={slider.min}
          max={slider.max}
          step={slider.step}
          value={Number.parseFloat(shown)}
          disabled={disabled}
          onInput={(event) => attempt(event.currentTarget.value + slider.unit)}
          onChange={commit}
        />
      )}
      {choices ? (
        <select id={id} value={shown} {...typing} onChange={commit}>
          {[...new Set([...choices, shown])].map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      ) : (
        <input
          id={id}
          value={shown}
          placeholder={props.placeholder}
          spellcheck={false}
          list={props.suggestions && `${id}-list`}
          {...typing}
          onKeyDown={keyDown}
          onKeyUp={(event) => props.step && /^Arrow(Up|Down)/.test(event.key) && commit()}
          onBlur={commit}
        />
      )}
      {props.suggestions && (
        <datalist id={`${id}-list`}>
          {props.suggestions.map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
      )}
    </div>
  );
}
