import { FileQuestion } from "lucide";
import { useEffect } from "preact/hooks";
import type { Opened } from "../../../protocol/generated";
import { Empty, Failure, fill, Spinner, type Studio, useLoaded, useStudio } from "../../shared";
import type { Tab } from "./tab";
import { text } from "./text";

async function addressOf(studio: Studio, { path, size, media_type: type }: Opened): Promise<string> {
  const pieces: string[] = [];
  for (let offset = 0; offset < size; ) {
    const piece = atob(await studio.kernel.call("file_piece", { path, offset }));
    if (!piece) break;
    pieces.push(piece);
    offset += piece.length;
  }
  // Opened in a tab, an SVG at a blob address would run its scripts with Jupyter's origin.
  if (type.startsWith("image/")) return `data:${type};base64,${btoa(pieces.join(""))}`;
  const bytes = pieces.map((piece) => Uint8Array.from(piece, (character) => character.charCodeAt(0)));
  return URL.createObjectURL(new Blob(bytes, { type }));
}

function Media({ file }: { file: Opened }) {
  const studio = useStudio();
  const { value: address, error } = useLoaded(() => addressOf(studio, file), [file.hash]);
  useEffect(() => () => URL.revokeObjectURL(address ?? ""), [address]);
  if (error) return <Failure of={error} />;
  return (
    <div class="file-media">
      {!address ? (
        <Spinner />
      ) : file.media_type.startsWith("video/") ? (
        <video src={address} aria-label={file.path} controls muted />
      ) : (
        <img src={address} alt={file.path} />
      )}
    </div>
  );
}

function Prose({ tab }: { tab: Tab }) {
  const { kernel } = useStudio();
  const { value = "", error } = useLoaded(
    () => kernel.call("render_markdown", { path: tab.path, text: tab.text }),
    [tab.file.value],
  );
  if (error) return <Failure of={error} />;
  return (
    // The kernel has escaped raw HTML, and dropped every address that would load.
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
    <article class="scroll file-prose" tabIndex={0} dangerouslySetInnerHTML={{ __html: value }} />
  );
}

export function Preview({ tab }: { tab: Tab }) {
  const file = tab.file.value;
  if (/^(image|video)\//.test(file.media_type)) return <Media file={file} />;
  if (file.text !== null) return <Prose tab={tab} />;
  const hint = fill(text.unshownHint, { size: Math.ceil(file.size / 1024).toLocaleString() });
  return <Empty icon={FileQuestion} title={text.unshown} hint={hint} />;
}
