import { useLayoutEffect, useRef } from "preact/hooks";
import { useStudio } from "../studio";
import type { FrameLink } from "./link";
import { Preview } from "./preview";

interface Props {
  link: FrameLink;
  grant: string;
  path: string;
  /** The name under which the mockup's storage outlasts this frame. Without one it is not kept. */
  storageKey?: string;
}

/** A sandboxed page of the design that a grant names, filling its parent. It works on every host. */
export function Frame({ link, grant, path, storageKey }: Props) {
  const studio = useStudio();
  const holder = useRef<HTMLDivElement>(null);
  const preview = useRef<Preview | undefined>(undefined);
  const key = useRef(storageKey);
  key.current = storageKey;

  useLayoutEffect(() => {
    const fail = (error: unknown) => studio.fail(error);
    const made = new Preview(holder.current as HTMLElement, studio.kernel, link, path, () => key.current, fail);
    preview.current = made;
    return () => made.remove();
  }, [link]);
  useLayoutEffect(() => void preview.current?.open(grant), [link, grant]);
  useLayoutEffect(() => preview.current?.show(path), [path]);

  return <div ref={holder} class="frame" />;
}
