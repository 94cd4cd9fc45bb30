import "./tree.css";
import { useSignal } from "@preact/signals";
import { ChevronRight, File, FileCode, FileText, Film, Image } from "lucide";
import { Button, Failure, fill, Icon, matches, Search, useLoaded, useStudio } from "../../shared";
import type { OpenTabs } from "./state";
import { text } from "./text";

const SMALL_TREE_FILES = 40;
const ICONS = [
  [/\.(png|jpe?g|gif|webp|avif|svg|ico)$/i, Image],
  [/\.(mp4|webm|mov|ogv)$/i, Film],
  [/\.(md|txt)$/i, FileText],
  [/\.(html?|css|[cm]?[jt]sx?|json)$/i, FileCode],
] as const;

interface Row {
  path: string;
  name: string;
  depth: number;
  open?: boolean;
}

/** What is in sight, folders first. `open` is undefined for a file. */
function rowsOf(paths: string[], isOpen: (folder: string) => boolean, prefix = "", depth = 0): Row[] {
  const folders = new Map<string, string[]>();
  const files: Row[] = [];
  for (const path of paths) {
    const [name = "", inner] = path.slice(prefix.length).split("/", 2);
    if (inner === undefined) files.push({ path, name, depth });
    else (folders.get(name) ?? folders.set(name, []).get(name))?.push(path);
  }
  const nested = [...folders].flatMap(([name, inside]) => {
    const path = `${prefix}${name}/`;
    const open = isOpen(path);
    return [{ path, name, depth, open }, ...(open ? rowsOf(inside, isOpen, path, depth + 1) : [])];
  });
  return [...nested, ...files];
}

export default function Tree({ openTabs, open }: { openTabs: OpenTabs; open(path: string): void }) {
  const studio = useStudio();
  const toggled = useSignal<Record<string, boolean>>({});
  const noisy = useSignal(false);
  const filter = useSignal("");
  const pending = studio.kernel.latest("pending").value;
  const { value: tree, error } = useLoaded(() => studio.kernel.call("file_tree", {}), [pending]);
  if (error) return <Failure of={error} />;
  if (!tree) return null;

  const counts = new Map<string, number>();
  for (const [path, hunks] of Object.entries(pending?.counts ?? {})) {
    const folders = [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
    for (const place of [...folders, path]) counts.set(place, (counts.get(place) ?? 0) + hunks);
  }

  const unsaved = openTabs.unsaved();
  const paths = [
    ...new Set([...tree.files, ...unsaved, ...tree.noise.filter((path) => noisy.value || counts.has(path))]),
  ]
    .filter((path) => matches(filter.value, path))
    .sort();
  const current = studio.stage.value ? openTabs.wanted.value?.path : undefined;
  const rows = rowsOf(
    paths,
    (folder) =>
      toggled.value[folder] ??
      (paths.length <= SMALL_TREE_FILES || counts.has(folder) || Boolean(current?.startsWith(folder))),
  );
  const setOpen = (row: Row, to: boolean) => (toggled.value = { ...toggled.value, [row.path]: to });

  function keyDown(event: KeyboardEvent, row: Row) {
    const item = event.currentTarget as HTMLElement;
    if (!event.key.startsWith("Arrow")) return;
    event.preventDefault();
    if (event.key === "ArrowDown") (item.nextElementSibling as HTMLElement | null)?.focus();
    else if (event.key === "ArrowUp") (item.previousElementSibling as HTMLElement | null)?.focus();
    else setOpen(row, event.key === "ArrowRight");
  }

  return (
    <>
      <Search class="file-filter" label={text.filter} value={filter} />
      <div class="scroll file-tree" role="tree" aria-label={text.tree}>
        {rows.map((row, index) => (
          <button
            key={row.path}
            type="button"
            class="item"
            role="treeitem"
            title={row.path}
            aria-level={row.depth + 1}
            aria-expanded={row.open}
            aria-selected={row.path === current}
            tabIndex={index === 0 || row.path === current ? 0 : -1}
            style={{ paddingLeft: `${6 + Math.min(row.depth, 10) * 14}px` }}
            onClick={() => (row.open === undefined ? open(row.path) : setOpen(row, !row.open))}
            onKeyDown={(event) => keyDown(event, row)}
          >
            <Icon
              icon={row.open === undefined ? (ICONS.find(([kind]) => kind.test(row.name))?.[1] ?? File) : ChevronRight}
            />
            <span class="clip grow">{row.name}</span>
            {unsaved.includes(row.path) && <span class="muted">{text.unsaved}</span>}
            {counts.has(row.path) && (
              <span class="badge" title={fill(text.changed, { count: counts.get(row.path) ?? 0 })}>
                {counts.get(row.path)}
              </span>
            )}
          </button>
        ))}
      </div>
      {tree.noise.length > 0 && (
        <Button look="plain" class="muted file-noise" onClick={() => (noisy.value = !noisy.value)}>
          {noisy.value ? text.hideNoise : fill(text.showNoise, { count: tree.noise.length })}
        </Button>
      )}
    </>
  );
}
