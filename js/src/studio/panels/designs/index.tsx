import "./designs.css";
import { computed } from "@preact/signals";
import { FolderOpen, LibraryBig, Plus, Trash2 } from "lucide";
import {
  Button,
  Dialog,
  Empty,
  fill,
  lazy,
  Menu,
  MenuItem,
  Palette,
  register,
  type Studio,
  useLoaded,
  useStored,
  useStudio,
} from "../../shared";
import { extractTokens, fork, newPage, rename } from "./actions";
import { text as names } from "./entry.text";
import { Start } from "./Start";
import { text } from "./text";

const LISTED = 12;
const Library = lazy(() => import("./Library.lazy"));

function startDesign(studio: Studio): void {
  studio.dialog.value = (
    <Dialog title={text.startTitle}>
      <Start />
    </Dialog>
  );
}

/** Choosing the design that is open already also closes the library. */
async function openDesign(studio: Studio, slug: string): Promise<void> {
  if ((await studio.act("open", { slug })) !== undefined && studio.stage.value === Library) studio.stage.value = null;
}

async function findDesign(studio: Studio): Promise<void> {
  const designs = (await studio.act("designs", {})) ?? [];
  const commands = designs.map(({ slug, title }) => ({
    title: `${title} (${slug})`,
    run: () => openDesign(studio, slug),
  }));
  studio.dialog.value = <Palette title={text.filter} hint={text.filter} commands={commands} />;
}

async function deleteDesign(studio: Studio): Promise<void> {
  const { slug = "", title = "" } = studio.view.value?.design ?? {};
  if ((await studio.act("delete", { slug })) === undefined) return;
  await studio.act("open", { slug: (await studio.act("designs", {}))?.[0]?.slug ?? null });
  const bringBack = async () => {
    const restored = await studio.act("undelete", { slug });
    return restored && studio.act("open", { slug: restored.slug });
  };
  studio.toast({ text: fill(text.removed, { title }), action: { label: text.undo, run: bringBack } });
}

function Choices() {
  const studio = useStudio();
  const { value: designs = [] } = useLoaded(() => studio.kernel.call("designs", {}), [useStored("designs")]);
  return (
    <>
      <MenuItem icon={Plus} onClick={() => startDesign(studio)}>
        {text.create}
      </MenuItem>
      <MenuItem icon={LibraryBig} onClick={() => studio.present(Library)}>
        {names.library}
      </MenuItem>
      {designs.length > 0 && <hr />}
      {designs.slice(0, LISTED).map(({ slug, title, frozen }) => (
        <MenuItem
          key={slug}
          checked={slug === studio.view.value?.design?.slug}
          detail={frozen ? text.frozen : undefined}
          onClick={() => openDesign(studio, slug)}
        >
          {title}
        </MenuItem>
      ))}
      {designs.length > LISTED && (
        <MenuItem icon={FolderOpen} onClick={() => findDesign(studio)}>
          {text.open}
        </MenuItem>
      )}
    </>
  );
}

function Switcher() {
  const studio = useStudio();
  const title = studio.view.value?.design?.title ?? text.none;
  return (
    <div class="design-switcher">
      {studio.may("open") ? (
        <Menu label={text.switcher} current={title}>
          <Choices />
        </Menu>
      ) : (
        <strong class="clip">{title}</strong>
      )}
    </div>
  );
}

function StartScreen() {
  if (!useStudio().may("create")) return <Empty icon={FolderOpen} title={text.none} hint={text.viewOnly} />;
  return (
    <div class="scroll start-screen">
      <div class="stack">
        <h2>{text.startTitle}</h2>
        <Start />
      </div>
    </div>
  );
}

function OpenAnother() {
  const studio = useStudio();
  return (
    studio.may("library") && (
      <Button icon={LibraryBig} onClick={() => studio.present(Library)}>
        {names.library}
      </Button>
    )
  );
}

/** However a design is opened, the library gives way to it. */
function uncoverOpenedDesign(studio: Studio): () => void {
  return computed(() => studio.view.value?.design?.id).subscribe((id) => {
    if (id && studio.stage.value === Library) studio.stage.value = null;
  });
}

const service = { extractTokens, fork, newPage, rename };

declare module "../../registry" {
  interface Services {
    designs: typeof service;
  }
}

register({
  services: { designs: service },
  slots: [
    { slot: "design-error", order: 0, view: OpenAnother },
    { slot: "bar-start", order: 0, view: Switcher },
    { slot: "no-design", order: 0, view: StartScreen },
  ],
  start: (studio) => [uncoverOpenedDesign(studio)],
  commands(studio) {
    const design = studio.view.value?.design;
    return [
      { title: text.create, icon: Plus, needs: "create", menu: 0, run: () => startDesign(studio) },
      { title: names.library, icon: LibraryBig, needs: "library", menu: 1, run: () => studio.present(Library) },
      { title: text.open, icon: FolderOpen, needs: "open", run: () => findDesign(studio) },
      {
        title: text.remove,
        icon: Trash2,
        needs: "delete",
        menu: 90,
        disabled: !design || design.frozen,
        run: () => deleteDesign(studio),
      },
    ];
  },
});
