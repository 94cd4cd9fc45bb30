import "./activity.css";
import { useSignal } from "@preact/signals";
import { AppWindow, ArrowDownToLine, ChartNoAxesGantt, File, Terminal, Wrench } from "lucide";
import { useLayoutEffect, useRef } from "preact/hooks";
import {
  Empty,
  fill,
  Icon,
  IconButton,
  matches,
  Search,
  Segmented,
  Spinner,
  type Studio,
  useStudio,
} from "../../shared";
import { type Row, useActivityEvents, useConsole } from "./rows";
import { text } from "./text";

type Open = (studio: Studio, path: string, line?: number) => void;

const ICONS = { tool: Wrench, command: Terminal, file: File, console: AppWindow };
const SOURCES = ["all", "tool", "command", "file", "console"] as const;
const NEAR_END_PX = 8;
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });

function action(row: Row): string {
  if (row.action === "more") return fill(text.more, { count: row.text });
  return row.source === "tool" ? row.action : ((text as Record<string, string>)[row.action] ?? "");
}

function Line({ row, open }: { row: Row; open: Open }) {
  const studio = useStudio();
  const { path, line } = row;
  const place = line ? `${path}:${line}` : String(path);
  async function jump() {
    if (row.in_project !== Boolean(studio.project.value)) await studio.act("show_project", { shown: row.in_project });
    open(studio, String(path), line);
  }
  return (
    <li class={`happening ${row.status}`}>
      <time>{clock.format(row.time * 1000)}</time>
      {row.status === "running" ? <Spinner /> : <Icon icon={ICONS[row.source]} />}
      <span class="muted clip">{text[row.by]}</span>
      <span>
        {action(row)} {row.text !== path && row.action !== "more" && <code>{row.text}</code>}{" "}
        {path && (
          <button type="button" title={fill(text.open, { path: place })} onClick={jump}>
            <code>{place}</code>
          </button>
        )}{" "}
        <span class="muted">{row.detail}</span>
      </span>
    </li>
  );
}

export default function Activity({ open }: { open: Open }) {
  const all = [...useActivityEvents().value, ...useConsole().value].sort((a, b) => a.time - b.time);
  const [query, source, following] = [useSignal(""), useSignal<(typeof SOURCES)[number]>("all"), useSignal(true)];
  const [list, top] = [useRef<HTMLDivElement>(null), useRef(0)];
  const rows = all.filter(
    (row) =>
      ["all", row.source].includes(source.value) &&
      matches(query.value, text[row.by], action(row), row.text, row.path, row.detail),
  );

  useLayoutEffect(() => {
    if (following.value && list.current) list.current.scrollTop = list.current.scrollHeight;
  });

  function scrolled() {
    const { scrollTop, scrollHeight, clientHeight } = list.current as HTMLElement;
    if (scrollTop < top.current && scrollHeight - scrollTop - clientHeight > NEAR_END_PX) following.value = false;
    top.current = scrollTop;
  }

  return (
    <>
      <div class="row activity-bar">
        <Segmented label={text.sources} of={SOURCES} names={text} chosen={source} />
        <div class="row activity-filter">
          <Search class="grow" label={text.filter} value={query} />
          <IconButton
            icon={ArrowDownToLine}
            label={text.follow}
            aria-pressed={following.value}
            onClick={() => (following.value = !following.value)}
          />
        </div>
      </div>
      {all.length ? (
        <div
          ref={list}
          class="scroll"
          role="log"
          aria-live="off"
          aria-label={text.log}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, also from the keyboard
          tabIndex={0}
          onScroll={scrolled}
        >
          <ol>
            {rows.map((row) => (
              <Line key={row.id} row={row} open={open} />
            ))}
          </ol>
          {!rows.length && <p class="padded muted">{text.noMatch}</p>}
        </div>
      ) : (
        <Empty icon={ChartNoAxesGantt} title={text.empty} hint={text.emptyHint} />
      )}
    </>
  );
}
