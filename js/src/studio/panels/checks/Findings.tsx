import { useSignal } from "@preact/signals";
import { CircleCheck, CircleStop, RefreshCw, Sparkles } from "lucide";
import { useEffect, useRef } from "preact/hooks";
import type { Checked, Finding } from "../../../protocol/generated";
import { Button, Empty, Failure, fill, IconButton, Spinner, useStudio } from "../../shared";
import { rules, text } from "./findings.text";

const QUIET_MS = 500;
const PAGE_OF_FINDINGS = 50;

interface Props {
  ask(request: string): unknown;
  reveal(finding: Finding): unknown;
}

const asLine = ({ file, line, rule, element, message, viewports }: Finding) =>
  `- ${file}:${line}: ${rule}${element ? ` <${element}>` : ""}: ${message}${viewports.length ? ` (${viewports.join(", ")})` : ""}`;

/** Check once edits pause. A newer check calls off the one before. */
function useChecked(allPages: boolean, asked: number) {
  const { kernel, view } = useStudio();
  const state = useSignal<{ checked?: Checked; error?: string; busy?: boolean; cancelled?: boolean }>({ busy: true });
  const running = useRef<AbortController | null>(null);
  const [commit, page] = [kernel.latest("history").value?.commit, allPages || view.value?.page?.path];
  useEffect(() => {
    const stop = new AbortController();
    state.value = { checked: state.value.checked, busy: true };
    const run = () =>
      kernel.call("check_shown", { all_pages: allPages }, stop.signal).then(
        (checked) => (state.value = { checked }),
        (error) => stop.signal.aborted || (state.value = { error: error.message }),
      );
    const timer = setTimeout(run, running.current ? QUIET_MS : 0);
    stop.signal.onabort = () => clearTimeout(timer);
    running.current = stop;
    return () => stop.abort();
  }, [commit, page, view.value?.revision, asked, kernel.latest("bindings").value]);
  function cancel() {
    running.current?.abort();
    state.value = { cancelled: true };
  }
  return { ...state.value, cancel };
}

export function Findings({ ask, reveal }: Props) {
  const studio = useStudio();
  const [allPages, asked, listed] = [useSignal(false), useSignal(0), useSignal(PAGE_OF_FINDINGS)];
  const wanted = useSignal<Finding | null>(null);
  const { checked, error, busy, cancelled, cancel } = useChecked(allPages.value, asked.value);
  // A finding on the real rows reaches the agent only through its own button, never with "Fix all".
  const [personal, open] = [checked?.private ?? [], checked?.findings ?? []];
  const findings = [...personal, ...open];
  const fix = (some: Finding[]) => ask([text.fixRequest, ...some.map(asLine)].join("\n"));

  function where(finding: Finding) {
    if (personal.includes(finding)) return text.personal;
    return finding.viewports.length === 3 ? text.everywhere : finding.viewports.join(", ");
  }

  // The element can be shown only once the frame has the finding's page.
  const loaded = studio.frame.ready.value && studio.frame.page.value?.file;
  useEffect(() => {
    if (!wanted.value || wanted.value.page !== loaded) return;
    reveal(wanted.value);
    wanted.value = null;
  }, [wanted.value, loaded]);

  async function show(finding: Finding) {
    studio.stage.value = null;
    if (
      finding.viewport &&
      finding.viewports.length < 3 &&
      !finding.viewports.includes(studio.view.value?.viewport ?? "")
    ) {
      await studio.act("set_viewport", { viewport: finding.viewport as "phone" });
    }
    await studio.act("show_page", { page: finding.page });
    wanted.value = finding;
  }

  return (
    <>
      <div class="row checks-bar">
        <span class="grow row muted" role="status">
          {busy && <Spinner />}
          {findings.length > 0 && (findings.length === 1 ? text.one : fill(text.many, { count: findings.length }))}
        </span>
        {(studio.view.value?.pages.length ?? 0) > 1 && (
          <label class="row muted">
            <input type="checkbox" checked={allPages.value} onChange={() => (allPages.value = !allPages.value)} />
            {text.allPages}
          </label>
        )}
        {busy ? (
          <IconButton icon={CircleStop} label={text.cancel} onClick={cancel} />
        ) : (
          <IconButton icon={RefreshCw} label={text.again} onClick={() => asked.value++} />
        )}
      </div>
      {cancelled && <p class="empty muted">{text.cancelled}</p>}
      <Failure of={error} />
      {busy && !findings.length && <p class="empty muted">{text.checking}</p>}
      {checked && !busy && !findings.length && <Empty icon={CircleCheck} title={text.clean} hint={text.cleanHint} />}
      {findings.length > 0 && (
        <ul class="scroll checks-list" aria-label={text.findings}>
          {findings.slice(0, listed.value).map((finding, index) => (
            <li key={index} class="checks-finding">
              <button type="button" onClick={() => show(finding)}>
                <strong>{rules[finding.rule] ?? finding.rule}</strong>
                <span>{finding.message}</span>
                <span class="muted">
                  <code>{`${finding.file}:${finding.line}`}</code>
                  {finding.element && ` · ${finding.element.split(" > ").at(-1)}`}
                  {` · ${where(finding)}`}
                </span>
              </button>
              <IconButton
                icon={Sparkles}
                label={text.fix}
                disabled={!studio.editable.value}
                onClick={() => fix([finding])}
              />
            </li>
          ))}
          {findings.length > listed.value && (
            <li class="padded">
              <Button onClick={() => (listed.value += PAGE_OF_FINDINGS)}>
                {fill(text.more, { count: Math.min(PAGE_OF_FINDINGS, findings.length - listed.value) })}
              </Button>
            </li>
          )}
        </ul>
      )}
      <div class="stack padded">
        {!!checked?.undecided && <p class="muted">{fill(text.undecided, { count: checked.undecided })}</p>}
        {open.length > 1 && (
          <Button
            icon={Sparkles}
            disabled={!studio.editable.value}
            onClick={() => fix(open.slice(0, Math.max(0, listed.value - personal.length)))}
          >
            {text.fixAll}
          </Button>
        )}
      </div>
    </>
  );
}
