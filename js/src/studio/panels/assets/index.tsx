import "./drop-cover.css";
import { computed, effect, signal } from "@preact/signals";
import { Image, ImagePlus, Paperclip, X } from "lucide";
import {
  Button,
  fill,
  Icon,
  IconButton,
  lazy,
  perStudio,
  register,
  type Studio,
  services,
  useStudio,
} from "../../shared";
import { chooseFiles } from "../../ui/files";
import type { Progress } from "./addFiles.lazy";
import { dropTarget, imageUnder } from "./dropTarget";
import { text } from "./entry.text";
import { showFont, wholeFont } from "./fontPreviews";

const DRAG_ENDS_MS = 400;
const Assets = lazy(() => import("./Assets.lazy"));
const state = perStudio(() => ({ dragging: signal(false), progress: signal<Progress | null>(null) }));

function attach(studio: Studio, path: string): void {
  const { attached } = services.chat.state(studio);
  // Models take raster images only.
  if (/\.(png|jpe?g|webp|gif)$/i.test(path)) attached.value = [...new Set([...attached.value, path])];
}

async function add(studio: Studio, files: File[], useImage?: (path: string) => unknown): Promise<void> {
  const { addFiles } = await studio.load(import("./addFiles.lazy"));
  await addFiles(studio, files, state(studio).progress, useImage);
}

/** An image that was dropped on an image of the page replaces it. Any other goes with the next message. */
async function receive(studio: Studio, files: File[], event: Event): Promise<void> {
  const target = event instanceof DragEvent ? await imageUnder(studio, event) : null;
  if (!target) return add(studio, files, (path) => attach(studio, path));
  const { trail: _, ...at } = target;
  const { placeImage } = await studio.load(import("./addFiles.lazy"));
  return add(studio, files, (path) => placeImage(studio, path, at));
}

const choose = (studio: Studio) => chooseFiles((files) => add(studio, files));

function Panel() {
  const studio = useStudio();
  return <Assets choose={() => choose(studio)} attach={(path) => attach(studio, path)} />;
}

function UploadProgress() {
  const progress = state(useStudio()).progress.value;
  if (!progress) return null;
  const label = fill(text.uploading, { name: progress.name });
  return (
    <div class="banner uploading">
      <span class="grow clip">{label}</span>
      <progress aria-label={label} value={progress.share} />
      <Button onClick={progress.cancel}>{text.cancel}</Button>
    </div>
  );
}

function DropCover() {
  const studio = useStudio();
  if (!state(studio).dragging.value) return null;
  return (
    <div class="drop-cover">
      <span>{dropTarget(studio).value ? text.dropReplaces : text.drop}</span>
    </div>
  );
}

/** It lies on the page during a drag, and marks the image that a drop would replace. */
function DropPage() {
  const studio = useStudio();
  if (!state(studio).dragging.value) return null;
  const box = dropTarget(studio).value?.box;
  const px = (length: number) => `${length * studio.scale.value}px`;
  return (
    <div class="drop-page">
      {box && <div style={{ left: px(box.x), top: px(box.y), width: px(box.width), height: px(box.height) }} />}
    </div>
  );
}

function Attached() {
  const { attached } = services.chat.state(useStudio());
  return attached.value.map((path) => (
    <div key={path} class="notice row" title={text.attached}>
      <Icon icon={Paperclip} />
      <span class="clip grow">{path.split("/").pop()}</span>
      <IconButton
        icon={X}
        label={fill(text.detach, { name: path })}
        onClick={() => (attached.value = attached.value.filter((other) => other !== path))}
      />
    </div>
  ));
}

function listen(studio: Studio): () => void {
  const stopping = new AbortController();
  const options = { signal: stopping.signal, capture: true };
  const { dragging } = state(studio);
  let timer = 0;
  function over(event: DragEvent) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    dragging.value = studio.editable.value;
    void imageUnder(studio, event).then((image) => (dropTarget(studio).value = image));
    clearTimeout(timer);
    timer = setTimeout(() => (dragging.value = false), DRAG_ENDS_MS);
    if (event.composedPath().includes(studio.root.host)) event.preventDefault();
  }
  function take(event: Event) {
    const files = [...(((event as DragEvent).dataTransfer ?? (event as ClipboardEvent).clipboardData)?.files ?? [])];
    const target = event.target as Element;
    // Office programs put a picture of copied text beside the text itself.
    const isText = (event as ClipboardEvent).clipboardData?.getData("text/plain") && target.closest("input, textarea");
    if (!files.length || isText) return;
    event.preventDefault();
    event.stopPropagation();
    dragging.value = false;
    if (!studio.editable.value || target.closest(".own-drop")) return;
    const others = services.data.takeDataFiles(studio, files);
    if (others.length) void receive(studio, others, event);
  }
  addEventListener("dragover", over, options);
  for (const type of ["drop", "paste"]) studio.root.addEventListener(type, take, { signal: stopping.signal });
  return () => stopping.abort();
}

const service = { showFont, wholeFont };

declare module "../../registry" {
  interface Services {
    assets: typeof service;
  }
}

register({
  services: { assets: service },
  panels: [
    { id: "assets", side: "left", order: 25, icon: Image, title: () => text.assets, view: Panel, needs: "upload" },
  ],
  slots: [
    { slot: "above-canvas", order: 42, view: UploadProgress },
    { slot: "over-frame", order: 42, view: DropPage },
    { slot: "over-canvas", order: 42, view: DropCover },
    { slot: "chat-end", order: 42, view: Attached },
  ],
  commands: (studio) => [
    {
      title: text.addFiles,
      icon: ImagePlus,
      needs: "upload",
      disabled: !studio.editable.value,
      run: () => choose(studio),
    },
  ],
  start(studio) {
    const design = computed(() => studio.view.value?.design?.id);
    const forget = effect(() => {
      if (design.value) services.chat.state(studio).attached.value = [];
    });
    return [listen(studio), forget];
  },
});
