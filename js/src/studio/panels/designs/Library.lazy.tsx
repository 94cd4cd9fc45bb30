import "./library.css";
import { useSignal } from "@preact/signals";
import { Download, Ellipsis, FolderSearch, Trash2 } from "lucide";
import type { LibraryItem } from "../../../protocol/generated";
import {
  Button,
  Failure,
  fill,
  Menu,
  MenuItem,
  Search,
  Segmented,
  services,
  useLoaded,
  useStored,
  useStudio,
} from "../../shared";
import { dateAndTime } from "../../ui/formats";
import { PageThumbnail } from "../../ui/PageThumbnail";
import { StageFrame } from "../../ui/StageFrame";
import { text as names } from "./entry.text";
import { text } from "./library.text";
import { type Place, reveal } from "./place";
import { text as designs } from "./text";

const SHOWN = 24;
const MOST = 1000;
const STATUSES = ["all", "draft", "frozen", "deleted"] as const;

function Row({ design, place }: { design: LibraryItem; place: Place }) {
  const studio = useStudio();
  const { slug, title, status, deletion, deleted, edited, exported, pages = 0, images = 0, revisions = 0 } = design;

  async function manage(action: "open" | "delete" | "undelete"): Promise<boolean> {
    const done = place.here
      ? studio.act(action, action === "undelete" ? { slug, deletion } : { slug })
      : studio.act("manage_in", { workspace: place.path ?? "", slug, action, deletion });
    if ((await done) === undefined) return false;
    if (action === "open") studio.stage.value = null;
    return true;
  }

  async function remove() {
    if (!(await manage("delete"))) return;
    if (place.here && studio.view.value?.design?.slug === slug) await studio.act("open", { slug: null });
    studio.toast({
      text: fill(designs.removed, { title }),
      action: { label: names.undo, run: () => manage("undelete") },
    });
  }

  async function exportZip() {
    if (!(place.here || (await manage("open")))) return;
    await services.export.download(studio, ".zip", slug);
  }

  if (status === "deleted") {
    return (
      <li class="row library-row">
        <span class="grow library-about">
          <strong class="clip">{title}</strong>
          {deleted && <span class="muted clip">{fill(text.deletedAt, { time: dateAndTime(deleted * 1000) })}</span>}
        </span>
        <Button onClick={() => manage("undelete")}>{text.restore}</Button>
      </li>
    );
  }
  const times = [
    edited && fill(text.edited, { time: dateAndTime(edited * 1000) }),
    exported ? fill(text.exported, { time: dateAndTime(exported * 1000) }) : text.neverExported,
  ];
  return (
    <li class="row library-row">
      <button type="button" class="row grow" onClick={() => manage("open")}>
        {place.here && <PageThumbnail slug={slug} version={edited} />}
        <span class="grow library-about">
          <span class="row">
            <strong class="clip">{title}</strong>
            {status === "frozen" && <span class="library-tag">{text.frozen}</span>}
            {design.alternative && <span class="library-tag">{text.alternative}</span>}
            {design.winner && <span class="library-tag winner">{text.winner}</span>}
          </span>
          <span class="muted clip">{fill(text.counts, { pages, images, revisions })}</span>
          {times.map(
            (time) =>
              time && (
                <span key={time} class="muted clip">
                  {time}
                </span>
              ),
          )}
        </span>
      </button>
      <Menu label={fill(text.actions, { name: title })} icon={Ellipsis}>
        <MenuItem icon={Download} onClick={exportZip}>
          {text.export}
        </MenuItem>
        {place.path && (
          <MenuItem icon={FolderSearch} onClick={() => reveal(studio, place, slug)}>
            {text.reveal}
          </MenuItem>
        )}
        <MenuItem icon={Trash2} disabled={status === "frozen"} onClick={remove}>
          {text.remove}
        </MenuItem>
      </Menu>
    </li>
  );
}

function Family({ members, place }: { members: LibraryItem[]; place: Place }) {
  const rows = members.map((design) => <Row key={design.deletion ?? design.slug} design={design} place={place} />);
  if (!members.some((design) => design.alternative)) return <>{rows}</>;
  const title = members.find((design) => design.original)?.original;
  const name = title ? fill(text.family, { title }) : text.orphans;
  return (
    <li class="stack library-family" aria-label={name}>
      <h4 class="clip">{name}</h4>
      <ul class="library-list">{rows}</ul>
    </li>
  );
}

/** Each family stands where its latest changed design would. Its original leads it. */
function families(designs: LibraryItem[]): [string, LibraryItem[]][] {
  const found = new Map<string, LibraryItem[]>();
  for (const design of designs) {
    const key = design.deletion ?? design.family;
    const others = found.get(key) ?? [];
    found.set(key, design.alternative ? [...others, design] : [design, ...others]);
  }
  return [...found];
}

function LibraryList({ place, query, status }: { place: Place; query: string; status: LibraryItem["status"] }) {
  const { kernel } = useStudio();
  const limit = useSignal(place.here ? SHOWN : SHOWN / 4);
  const search = { query, status, limit: limit.value };
  const { value, error } = useLoaded(
    () =>
      place.here
        ? kernel.call("library", search)
        : kernel.call("library_in", { workspace: place.path ?? "", ...search }),
    [query, status, limit.value, useStored(place.here ? "designs" : "other_designs")],
  );
  if (!(place.here || value?.total)) return null;
  return (
    <div class="stack">
      <div class="row">
        <h3>{place.here ? text.here : place.path?.split(/[\\/]/).pop()}</h3>
        <span class="muted clip grow">{place.path}</span>
        {value && <span class="muted">{fill(text.count, { count: value.total })}</span>}
      </div>
      <Failure of={error} />
      {value?.total === 0 && <p class="muted">{text.none}</p>}
      <ul class="library-list">
        {families(value?.designs ?? []).map(([key, members]) => (
          <Family key={key} members={members} place={place} />
        ))}
      </ul>
      {Math.min(MOST, value?.total ?? 0) > limit.value && (
        <Button onClick={() => (limit.value = Math.min(MOST, limit.value * 3))}>{text.more}</Button>
      )}
    </div>
  );
}

export default function Library() {
  const studio = useStudio();
  const [query, status] = [useSignal(""), useSignal<(typeof STATUSES)[number]>("all")];
  const { value } = useLoaded(async () => (studio.may("places") ? studio.kernel.call("places", {}) : undefined), []);
  const [path, ...others] = value?.workspaces ?? [];
  const places = [{ path, here: true }, ...others.map((other) => ({ path: other, here: false }))];
  const tools = (
    <>
      <Search label={text.search} value={query} />
      <Segmented label={text.status} of={STATUSES} names={text} chosen={status} />
    </>
  );
  return (
    <StageFrame title={names.library} tools={tools}>
      <div class="scroll stack library">
        {places.map((place) => (
          <LibraryList
            key={place.here || place.path}
            place={{ ...place, home: value?.home }}
            query={query.value}
            status={status.value}
          />
        ))}
      </div>
    </StageFrame>
  );
}
