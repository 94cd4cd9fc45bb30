import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { AppFrame } from "../../../protocol/generated";
import { fill, matches, Search, useStudio } from "../../shared";
import { app, select } from "./state";
import { text } from "./text";

const SHOWN_ROWS = 600;
const MAX_INDENT = 10;

/** A wrapper with one child and nothing to say adds no indent, or Android's trees would run off the side. */
function indents({ rows }: AppFrame): number[] {
  const parents: number[] = [];
  const children = rows.map(() => 0);
  const line: number[] = [];
  rows.forEach(({ depth }, index) => {
    const parent = (parents[index] = line[depth - 1] ?? -1);
    if (parent >= 0) children[parent] = (children[parent] ?? 0) + 1;
    line[depth] = index;
  });
  const levels: number[] = [];
  for (const parent of parents) {
    const counts = (children[parent] ?? 0) > 1 || rows[parent]?.tag || rows[parent]?.words;
    levels.push((levels[parent] ?? 0) + (counts ? 1 : 0));
  }
  return levels;
}

export function Tree({ frame }: { frame: AppFrame }) {
  const studio = useStudio();
  const { selected, hovered } = app(studio);
  const query = useSignal("");
  const list = useRef<HTMLDivElement>(null);
  const levels = query.value.trim() ? [] : indents(frame);
  const found = frame.rows
    .map((row, index) => ({ ...row, index }))
    .filter(({ name, tag, words }) => matches(query.value, name, tag, words));
  const position = found.findIndex(({ index }) => index === selected.value);
  const first = position < SHOWN_ROWS ? 0 : position - SHOWN_ROWS / 2;
  const shown = found.slice(first, first + SHOWN_ROWS);

  useLayoutEffect(() => {
    const [box, row] = [list.current, list.current?.querySelector<HTMLElement>("[aria-selected=true]")];
    if (!box || !row) return;
    const offset = row.offsetTop - box.scrollTop;
    if (offset < 0 || offset > box.clientHeight - row.offsetHeight) box.scrollBy(0, offset - box.clientHeight / 2);
  }, [selected.value]);

  function keyDown(event: KeyboardEvent, index: number) {
    const row = event.currentTarget as HTMLElement;
    const focus = (other: Element | null | undefined) => () => (other as HTMLElement | null)?.focus();
    const action = {
      ArrowDown: focus(row.nextElementSibling),
      ArrowUp: focus(row.previousElementSibling),
      Home: focus(list.current?.firstElementChild),
      End: focus(list.current?.lastElementChild),
      Enter: () => select(studio, index, event.shiftKey),
      " ": () => select(studio, index, event.shiftKey),
    }[event.key];
    if (action) event.preventDefault();
    action?.();
  }

  return (
    <>
      <Search class="app-search" label={text.search} value={query} />
      {!found.length && <p class="muted padded app-tree">{text.noMatch}</p>}
      {found.length > 0 && (
        <div
          ref={list}
          class="scroll app-tree"
          role="tree"
          aria-label={text.tree}
          onPointerLeave={() => (hovered.value = null)}
        >
          {shown.map(({ index, depth, name, tag, words }, place) => (
            <div
              key={index}
              class="item"
              role="treeitem"
              aria-level={depth + 1}
              aria-selected={index === selected.value}
              tabIndex={index === selected.value || (position < 0 && !place) ? 0 : -1}
              style={{ paddingLeft: `${6 + Math.min(levels[index] ?? 0, MAX_INDENT) * 10}px` }}
              onPointerEnter={() => (hovered.value = index)}
              onFocus={() => (hovered.value = index)}
              onBlur={() => (hovered.value = null)}
              onClick={(event) => select(studio, index, event.shiftKey)}
              onKeyDown={(event) => keyDown(event, index)}
            >
              <span class="clip">
                <span class="muted">{name}</span> {tag && <code class="app-tag">{tag}</code>} {words}
              </span>
            </div>
          ))}
        </div>
      )}
      {found.length > shown.length && (
        <p class="muted padded">{fill(text.moreRows, { count: found.length - shown.length })}</p>
      )}
    </>
  );
}
