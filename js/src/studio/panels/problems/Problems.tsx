import { signal, useSignal } from "@preact/signals";
import { EyeOff, TriangleAlert } from "lucide";
import { useEffect } from "preact/hooks";
import type { Problem } from "../../../frame/features/problems";
import { sealed } from "../../../protocol/data";
import { currentDraft } from "../../preview/sync";
import { Button, Empty, fill, perStudio, useStudio } from "../../shared";
import { text } from "./text";

export const problems = perStudio(() => signal<Problem[]>([]));

const BLANK_CHECK_MS = 700;

/** Whether the page shows nothing. It is asked again for as long as that is so, since content may come late. */
function useBlank(): boolean {
  const studio = useStudio();
  const blank = useSignal(false);
  useEffect(() => {
    blank.value = false;
    const timer = setInterval(async () => {
      blank.value = (await studio.frame.call("isBlank", null)) === true;
      if (!blank.value) clearInterval(timer);
    }, BLANK_CHECK_MS);
    return () => clearInterval(timer);
  }, [studio.frame.version.value]);
  return blank.value && studio.frame.ready.value && !currentDraft(studio).value;
}

function Row({ problem: { kind, subject, place } }: { problem: Problem }) {
  const studio = useStudio();
  const address =
    kind === "blocked" && !sealed(studio.view.value?.grant) && URL.canParse(subject) ? new URL(subject) : null;
  // Jupyter's own host is never offered: reaching it means running code.
  const origin = address && address.host !== location.host && studio.may("allow_origin") ? address.origin : null;
  return (
    <li class="row">
      <div class="grow">
        <strong>{text[kind]}</strong> <span class="muted">{place}</span>
        <div>
          <code>{subject}</code>
        </div>
      </div>
      {origin && (
        <Button title={fill(text.allowOrigin, { origin })} onClick={() => studio.act("allow_origin", { origin })}>
          {text.allow}
        </Button>
      )}
    </li>
  );
}

export function Problems() {
  const list = problems(useStudio()).value;
  const blank = useBlank();
  const chosen = useSignal<boolean | null>(null);
  const open = chosen.value ?? blank;
  return (
    <>
      {blank && (
        <div class="explanation">
          <Empty icon={EyeOff} title={text.blank} hint={list.length ? text.blankWithProblems : text.blankWithout} />
        </div>
      )}
      {list.length > 0 && (
        <div class="problems">
          {open && (
            // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it
            <ul aria-label={text.title} tabIndex={0}>
              {list.map((problem, index) => (
                <Row key={index} problem={problem} />
              ))}
            </ul>
          )}
          <Button icon={TriangleAlert} aria-expanded={open} onClick={() => (chosen.value = !open)}>
            {list.length === 1 ? text.one : fill(text.many, { count: list.length })}
            {!open && <span class="clip muted">{`${text[list[0]?.kind ?? "script"]}: ${list[0]?.subject}`}</span>}
          </Button>
        </div>
      )}
    </>
  );
}
