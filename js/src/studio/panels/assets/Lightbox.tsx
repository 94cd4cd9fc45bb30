import { useSignal } from "@preact/signals";
import { Check, Code, Copy, File, ImagePlus, Palette, Paperclip, Trash2 } from "lucide";
import type { Asset } from "../../../protocol/generated";
import { Button, Dialog, Failure, fill, Icon, useLoaded, useStudio } from "../../shared";
import { undoable } from "../../ui/ask";
import { copyText } from "../../ui/clipboard";
import { placeImage } from "./placeImage";
import { text } from "./text";

export const fileName = ({ path }: Asset) => path.slice(path.lastIndexOf("/") + 1);

export function facts({ width, height, bytes = 0 }: Asset): string {
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)}\u00a0kB` : `${(bytes / 1e6).toFixed(1)}\u00a0MB`;
  return width ? `${width}×${height} · ${size}` : size;
}

/** Always an `img` with a data address, in which an SVG runs no script. */
export function Picture({ asset: { path, mime, hash }, side }: { asset: Asset; side: number }) {
  const { kernel } = useStudio();
  const load = async () => (mime?.startsWith("image/") ? kernel.call("asset_picture", { path, side }) : undefined);
  const { value } = useLoaded(load, [path, hash]);
  return <span class="asset-picture">{value ? <img src={value} alt="" /> : <Icon icon={File} />}</span>;
}

export function Lightbox({ asset, attach }: { asset: Asset; attach(path: string): void }) {
  const studio = useStudio();
  const { kernel } = studio;
  const { path } = asset;
  const [copied, warned, failure] = [useSignal(""), useSignal(false), useSignal("")];
  const { value: uses } = useLoaded(() => kernel.call("asset_uses", { path }), []);
  const [files, locked] = [uses?.join(", ") ?? "", !studio.editable.value];
  const isRaster = Boolean(asset.width) && asset.mime !== "image/svg+xml";
  const selection = kernel.latest("selection").value?.selection;
  const target = selection && !selection.lost ? selection : null;
  const isImage = asset.mime?.startsWith("image/");

  /** The dialog covers the Studio's toasts, so failures are shown in it. */
  const attempt = (work: Promise<unknown>) => work.catch((error) => (failure.value = error.message));
  const close = () => (studio.dialog.value = null);

  async function copy(what: "copyPath" | "copyTag") {
    const content =
      what === "copyPath" ? path : await kernel.call("asset_tag", { path, page: studio.view.value?.page?.id });
    await copyText(content);
    copied.value = what;
  }

  async function remove() {
    if (files && !warned.value) {
      warned.value = true;
      return;
    }
    await kernel.call("delete_asset", { path, force: warned.value });
    close();
    undoable(studio, fill(text.removed, { name: fileName(asset) }));
  }

  return (
    <Dialog title={fileName(asset)}>
      <div class="stack asset-lightbox">
        <Picture asset={asset} side={1600} />
        <p class="muted">
          {asset.mime} · {facts(asset)} · {uses && (files ? fill(text.usedIn, { files }) : text.unused)}
        </p>
        <label class="field">
          <span>{text.alt}</span>
          <input
            defaultValue={asset.alt ?? ""}
            disabled={locked}
            onChange={(event) => attempt(kernel.call("describe_asset", { path, alt: event.currentTarget.value }))}
          />
        </label>
        <Failure of={failure.value || (warned.value && fill(text.breaks, { files }))} />
        {isImage && !target && !locked && <p class="muted">{text.placeHint}</p>}
        <div class="row">
          {isImage && (
            <Button
              look="primary"
              icon={ImagePlus}
              disabled={locked || !target}
              onClick={() => target && attempt(placeImage(studio, path, target.serial).then(close))}
            >
              {target?.pick.tag === "img" ? text.replace : text.place}
            </Button>
          )}
          {(["copyPath", "copyTag"] as const).map((what) => (
            <Button
              key={what}
              icon={copied.value === what ? Check : what === "copyPath" ? Copy : Code}
              onClick={() => attempt(copy(what))}
            >
              {copied.value === what ? text.copied : text[what]}
            </Button>
          ))}
          {isRaster && (
            <>
              <Button
                icon={Paperclip}
                onClick={() => {
                  attach(path);
                  close();
                  studio.show("chat");
                }}
              >
                {text.attach}
              </Button>
              <Button
                icon={Palette}
                disabled={locked}
                onClick={() => attempt(kernel.call("apply_image_palette", { image: path }).then(close))}
              >
                {text.palette}
              </Button>
            </>
          )}
          <span class="grow" />
          <Button icon={Trash2} disabled={locked || !uses} onClick={() => attempt(remove())}>
            {warned.value ? text.removeAnyway : text.remove}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
