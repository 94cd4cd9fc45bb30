// For lazy chunks, each of which bundles its own copy.
import "./page-thumbnail.css";
import { useEffect, useRef, useState } from "preact/hooks";
import { queueThumbnail, useStudio } from "../shared";

interface Props {
  slug: string;
  revision?: string;
  /** It is loaded again when this changes. */
  version?: unknown;
}

/** A picture of a design, asked for once it is in view. It is an extra, so with no browser it stays empty. */
export function PageThumbnail({ slug, revision, version }: Props) {
  const studio = useStudio();
  const box = useRef<HTMLSpanElement>(null);
  const [loaded, setLoaded] = useState({ of: "", png: "" });
  const of = `${slug} ${revision}`;
  const png = loaded.of === of && loaded.png;
  useEffect(() => {
    let [current, inView] = [true, false];
    async function load() {
      if (!current || !inView) return;
      observer.disconnect();
      inView = false;
      const picture = await studio.kernel.call("page_thumbnail", { slug, revision }).catch(() => "");
      if (current) setLoaded({ of, png: picture });
    }
    const observer = new IntersectionObserver((entries) => {
      inView = Boolean(entries.at(-1)?.isIntersecting);
      queueThumbnail(load);
    });
    if (box.current && studio.may("page_thumbnail")) observer.observe(box.current);
    return () => {
      current = false;
      observer.disconnect();
    };
  }, [slug, revision, version]);
  return (
    <span ref={box} class={`page-thumbnail ${png === "" || !studio.may("page_thumbnail") ? "missing" : ""}`}>
      {png && <img alt="" src={`data:image/png;base64,${png}`} />}
    </span>
  );
}
