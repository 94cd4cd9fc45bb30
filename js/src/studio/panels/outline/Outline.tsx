import { useSignal } from "@preact/signals";
import { ChevronRight } from "lucide";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { OutlineNode } from "../../../frame/features/outline";
import { fill, Icon, services, useLoaded, useStudio } from "../../shared";
import { text } from "./text";

const PAGE_OF_NODES = 200;
const OPEN_DEPTH = 2;

function useSelectedPath(): number[] {
  return services.picker.state(useStudio()).picked.value?.trail.at(-1)?.path ?? [];
}

const leadsTo = (path: number[], target: number[]) => path.every((position, depth) => target[depth] === position);

function Branch({ node, path }: { node: OutlineNode; path: number[] }) {
  const studio = useStudio();
  const row = useRef<HTMLDivElement>(null);
  const target = useSelectedPath();
  const onTheWay = leadsTo(path, target);
  const selected = onTheWay && path.length === target.length;
  const open = useSignal(path.length <= OPEN_DEPTH);

  useLayoutEffect(() => {
    if (onTheWay && !selected) open.value = true;
    const [item, list] = [row.current, row.current?.closest(".scroll")];
    if (!selected || !item || !list) return;
    const offset = item.getBoundingClientRect().top - list.getBoundingClientRect().top;
    if (offset < 0 || offset > list.clientHeight - item.offsetHeight) list.scrollBy(0, offset - list.clientHeight / 2);
  }, [target.join()]);

  function keyDown(event: KeyboardEvent) {
    const rows = [...(row.current?.closest("[role=tree]")?.querySelectorAll<HTMLElement>("[role=treeitem]") ?? [])];
    const step = (by: number) => rows[rows.indexOf(row.current as HTMLElement) + by]?.focus();
    const actions: Record<string, (() => unknown) | undefined> = {
      ArrowDown: () => step(1),
      ArrowUp: () => step(-1),
      ArrowRight: () => (open.value = true),
      ArrowLeft: () => (open.value = false),
      Enter: () => services.picker.moveSelection(studio, path).then(() => services.picker.askAbout(studio)),
      " ": () => services.picker.moveSelection(studio, path),
    };
    if (actions[event.key]) event.preventDefault();
    actions[event.key]?.();
  }

  return (
    <>
      <div
        ref={row}
        class="item branch"
        role="treeitem"
        aria-level={path.length}
        aria-selected={selected}
        aria-expanded={node.branches ? open.value : undefined}
        tabIndex={selected || path.length === 1 ? 0 : -1}
        style={{ paddingLeft: `${Math.min(path.length - 1, 14) * 10}px` }}
        onClick={(event) => {
          if (node.branches && (event.target as Element).closest(".icon")) open.value = !open.value;
          else void services.picker.moveSelection(studio, path);
        }}
        onKeyDown={keyDown}
        onPointerEnter={() => studio.frame.call("hover", path)}
      >
        <Icon icon={node.branches ? ChevronRight : []} />
        <span class="clip">
          {String(node.label)} <span class="muted">{String(node.text)}</span>
        </span>
      </div>
      {node.branches && open.value && <Level path={path} />}
    </>
  );
}

function Level({ path }: { path: number[] }) {
  const { frame } = useStudio();
  const wanted = useSignal(PAGE_OF_NODES);
  const target = useSelectedPath();
  const limit = Math.max(wanted.value, leadsTo(path, target) ? (target[path.length] ?? 0) + 1 : 0);
  // Scripts change the page without an edit, so a new selection also refreshes the levels that lead to it.
  const inputs = [frame.version.value, limit, leadsTo(path, target) && target.join()];
  const { value } = useLoaded(() => frame.call("outline", { path, limit }), inputs);
  if (!value) return null;
  const more = Math.min(value.total - value.nodes.length, PAGE_OF_NODES);
  return (
    <>
      {value.nodes.slice(0, limit).map((node) => (
        <Branch key={node.position} node={node} path={[...path, node.position]} />
      ))}
      {more > 0 && (
        <button type="button" class="item muted" role="treeitem" onClick={() => (wanted.value = limit + PAGE_OF_NODES)}>
          {fill(text.more, { count: more })}
        </button>
      )}
    </>
  );
}

export function Outline() {
  const { frame } = useStudio();
  if (!frame.version.value) return <p class="padded muted">{text.outlineEmpty}</p>;
  return (
    <div
      class="scroll outline-tree"
      role="tree"
      aria-label={text.outline}
      onPointerLeave={() => frame.call("hover", null)}
    >
      <Level path={[]} />
    </div>
  );
}
