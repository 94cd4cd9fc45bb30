import type { Kernel } from "../../protocol/kernel";
import type { FrameLink } from "./link";

/** Whether an address that a mockup gave is safe to offer as a link. */
export const offerable = (address: string) => /^(https?|mailto):/.test(address);

/** Apply the design's edits to a frame, in place where that is exact. */
export function subscribeToEdits(kernel: Kernel, frame: FrameLink, paused = () => false): (() => void)[] {
  let missed = false;
  return [
    kernel.on("files", async ({ updates }) => {
      if (paused()) return;
      // A page that is loading may or may not get the edit, so it loads once more.
      missed = !frame.ready.value && Boolean(frame.page.value);
      if (!frame.ready.value) return missed || frame.reload();
      const hash = updates && (await frame.call("update", updates));
      if (hash) frame.version.value++;
      else if (hash === null || frame.ready.value) frame.reload();
    }),
    frame.on("ready", () => {
      if (missed) frame.reload();
      missed = false;
    }),
  ];
}
