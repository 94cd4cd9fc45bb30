import { type Signal, useSignal } from "@preact/signals";
import { Ban, Check, CircleAlert, Clock, X } from "lucide";
import { useEffect, useRef } from "preact/hooks";
import type { StepProgress, WorkflowStep } from "../../../protocol/generated";
import { fill, Icon, Spinner } from "../../shared";
import { text } from "./text";

const [WIDTH, HEIGHT, ACROSS, DOWN, EDGE] = [160, 46, 24, 38, 18];
const MARKS = { waiting: Clock, done: Check, failed: CircleAlert, skipped: Ban, cancelled: Ban };

type Point = { x: number; y: number };

export const titled = (name: string) => name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());

/** Each step goes one row under the lowest that it follows. A cycle is cut where it closes. */
function arrange(steps: WorkflowStep[]) {
  const depths = new Map<string, number>();
  function depth(id: string): number {
    if (!depths.has(id)) {
      depths.set(id, -1);
      depths.set(id, Math.max(-1, ...(steps.find((step) => step.id === id)?.after ?? []).map(depth)) + 1);
    }
    return depths.get(id) as number;
  }
  const rows: WorkflowStep[][] = [];
  for (const step of steps) rows[depth(step.id)] = [...(rows[depth(step.id)] ?? []), step];
  const span = (count: number) => count * (WIDTH + ACROSS) - ACROSS;
  const width = span(Math.max(...rows.map((row) => row.length))) + 2 * EDGE;
  const places = new Map<string, Point>();
  const pull = ({ after }: WorkflowStep) =>
    after.reduce((sum, id) => sum + (places.get(id)?.x ?? 0), 0) / (after.length || 1);
  rows.forEach((row, level) => {
    row.sort((one, other) => pull(one) - pull(other));
    row.forEach(({ id }, index) => {
      places.set(id, {
        x: (width - span(row.length)) / 2 + index * (WIDTH + ACROSS),
        y: EDGE + level * (HEIGHT + DOWN),
      });
    });
  });
  return { places, width, height: rows.length * (HEIGHT + DOWN) - DOWN + 2 * EDGE };
}

/** A wire that skips a row, or runs back, bows out so that it is not hidden behind the steps between. */
function wire(from: Point, to: Point) {
  const [drop, middle] = [to.y - from.y, { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 }];
  if (drop > 0 && drop <= DOWN)
    return {
      d: `M${from.x} ${from.y}V${from.y + 4}C${from.x} ${middle.y} ${to.x} ${middle.y} ${to.x} ${to.y - 6}v6`,
      middle,
    };
  const side = Math.max(from.x, to.x) + WIDTH / 2 + ACROSS / 2;
  const d = `M${from.x} ${from.y}q0 10 10 10H${side}V${to.y - 14}H${to.x + 8}q-8 0-8 8v6`;
  return { d, middle: { x: side, y: middle.y } };
}

interface Props {
  steps: WorkflowStep[];
  progress: StepProgress[];
  selected: Signal<string>;
  link(first: string, then: string, connected: boolean): void;
}

export function Graph({ steps, progress, selected, link }: Props) {
  const { places, width, height } = arrange(steps);
  const board = useRef<HTMLDivElement>(null);
  const drag = useSignal<{ from: string; to: Point } | null>(null);
  const port = (id: string, down: number) => {
    const { x, y } = places.get(id) as Point;
    return { x: x + WIDTH / 2, y: y + down };
  };
  const wires = steps.flatMap(({ id, after }) =>
    after.map((first) => ({ first, id, ...wire(port(first, HEIGHT), port(id, 0)) })),
  );

  useEffect(() => {
    const step = board.current?.querySelector("[aria-pressed=true]");
    step?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [selected.value]);

  function follow(from: string, event: PointerEvent) {
    const { left, top } = (board.current as HTMLElement).getBoundingClientRect();
    drag.value = { from, to: { x: event.clientX - left, y: event.clientY - top } };
  }

  function drop() {
    const { from, to } = drag.value ?? {};
    drag.value = null;
    if (!(from && to)) return;
    const under = [...places].find(
      ([, { x, y }]) => to.x >= x && to.x <= x + WIDTH && to.y >= y - 8 && to.y <= y + HEIGHT,
    );
    if (under && under[0] !== from) link(from, under[0], true);
  }

  const start = drag.value && port(drag.value.from, HEIGHT);
  return (
    <div class="flow-room">
      <div ref={board} class="flow-board" style={{ width: `${width}px`, height: `${height}px` }}>
        <svg aria-hidden="true" width={width} height={height}>
          {wires.map(({ first, id, d }) => (
            <path key={`${first} ${id}`} d={`${d}m-4-5 4 5 4-5`} />
          ))}
          {start && <path class="dragged" d={`M${start.x} ${start.y}L${drag.value?.to.x} ${drag.value?.to.y}`} />}
        </svg>
        {steps.map(({ id, arguments: given }) => {
          const [{ x, y }, status] = [places.get(id) as Point, progress.find((step) => step.id === id)?.status];
          return (
            <div
              key={id}
              class={`flow-step ${status ?? ""}`}
              style={{ left: `${x}px`, top: `${y}px`, width: `${WIDTH}px`, height: `${HEIGHT}px` }}
            >
              <button
                type="button"
                class="row"
                aria-pressed={selected.value === id}
                aria-description={status && text[status]}
                onClick={() => (selected.value = selected.value === id ? "" : id)}
              >
                <span class="grow">
                  <strong class="clip">{titled(id)}</strong>{" "}
                  <span class="muted clip">{Object.values(given).join(", ")}</span>
                </span>
                {status === "running" ? <Spinner /> : status && <Icon icon={MARKS[status]} />}
              </button>
              <i
                title={text.dragHint}
                onPointerDown={(event) => {
                  event.currentTarget.setPointerCapture(event.pointerId);
                  follow(id, event);
                }}
                onPointerMove={(event) => drag.value && follow(id, event)}
                onPointerUp={drop}
                onPointerCancel={() => (drag.value = null)}
              />
            </div>
          );
        })}
        {wires.map(({ first, id, middle }) => (
          <button
            key={`${first} ${id}`}
            type="button"
            class="flow-cut"
            style={{ left: `${middle.x}px`, top: `${middle.y}px` }}
            aria-label={fill(text.disconnect, { first: titled(first), second: titled(id) })}
            onClick={() => link(first, id, false)}
          >
            <Icon icon={X} class="small" />
          </button>
        ))}
      </div>
    </div>
  );
}
