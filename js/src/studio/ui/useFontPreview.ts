import { useEffect, useRef } from "preact/hooks";
import { services, useStudio } from "../shared";

/** A font is shown under another name, so that it cannot change a Jupyter theme that names it. */
export const previewFamily = (family: string) => `Design Studio ${family}`;

/** A font-family value that prefers the previews of its fonts. */
export const previewStack = (stack = "") =>
  stack.replace(/(^|,)\s*["']?([\w .+-]+)["']?\s*(?=,|$)/g, (all, comma, name) =>
    [`${comma}"${previewFamily(name.trim())}"`, all.slice(comma.length)].join(),
  );

/** Loads the bundled fonts that these values name, once the element with this ref is in sight. */
export function useFontPreview<Shown extends Element>(stacks: (string | undefined)[]) {
  const studio = useStudio();
  const ref = useRef<Shown>(null);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      for (const stack of stacks) if (stack) void services.assets.showFont(studio, stack);
    });
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, stacks);
  return ref;
}
