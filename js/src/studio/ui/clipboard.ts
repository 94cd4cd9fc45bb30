import { fill, type Studio } from "../shared";
import { text } from "./text";

/** There is no clipboard on plain HTTP. The error then holds the text, to be copied by hand. */
export async function copyText(content: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(content);
  } catch {
    throw new Error(fill(text.notCopied, { content }));
  }
}

/** Copy, and say in a toast how it went. */
export const copyAndTell = (studio: Studio, content: string, done = text.copied): Promise<void> =>
  copyText(content).then(
    () => studio.toast({ text: done }),
    (error) => studio.fail(error),
  );
