import { useSignal } from "@preact/signals";
import { CircleCheck, RefreshCw, Sparkles } from "lucide";
import { useEffect, useRef } from "preact/hooks";
import type { Checked, Finding } from "../../../protocol/generated";
import { Button, Empty, fill, IconButton, Spinner, useStudio } from "../../kit";
import { rules, text } from "../../text/findings";

const QUIET_MS = 500;
const PAGE_OF_FINDINGS = 50;

interface Props {
  ask(request: string): unknown;
  reveal(path: number[]): unknown;
}

const asLine = ({ file, line, rule, element, message, viewports }: Finding) =>
  `- ${file}:${line}: ${rule}${element ? ` <${element}>` : ""}: ${message} (${viewports.join(", ")})`;

/** Check once edits pause, and never twice at a time. */
function useChecked(allPages: boolean, asked: number) {
  const { kernel, view } = useStudio();
  const state = useSignal<{ checked?: Checked; error?: string; busy?: boolean }>({ busy: true });
  const running = useRef<Promise<unknown> | null>(null);
  const [commit, page] = [kernel.latest("history").value?.commit, allPages || view.value?.page?.path];
  useEffect(() => {
    let current = true;
    state.value = { checked: state.value.checked, busy: true };
    async function run() {
      await running.current;
      if (!current) return;
      running.current = kernel.call("check_shown", { all_pages: allPages }).then(
        (checked) => current && (state.value = { checked }),
        (error) => current && (state.value = { error: error.message }),
      );
    }
    const timer = setTimeout(run, running.current ? QUIET_MS : 0);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [commit, page, view.value?.revision, asked]);
  return state.value;
}

export function Findings({ ask, reveal }: Props) {
  const studio = useStudio();
  const [allPages, asked, listed] = [useSignal(false), useSignal(0), useSignal(PAGE_OF_FINDINGS)];
  const wanted = useSignal<Finding | null>(null);
  const { checked, error, busy } = useChecked(allPages.value, asked.value);
  const findings = checked?.findings ?? [];
  const fix = (some: Finding[]) => ask([text.fixRequest, ...some.map(asLine)].join("\n"));

  // The element can be shown only once the frame has the finding's page.
  const loaded = studio.frame.ready.value && studio.frame.page.value?.file;
  useEffect(() => {
    if (!wanted.value || wanted.value.page !== loaded) return;
    if (wanted.value.path) reveal(wanted.value.path);
    wanted.value = null;
  }, [wanted.value, loaded]);

  async function show(finding: Finding) {
    if (!finding.viewports.includes(studio.view.value?.viewport ?? "")) {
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
        <IconButton icon={RefreshCw} label={text.again} disabled={busy} onClick={() => asked.value++} />
      </div>
      {error && <p class="notice error checks-note">{error}</p>}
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
                  {` · ${finding.viewports.length === 3 ? text.everywhere : finding.viewports.join(", ")}`}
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
        {findings.length > 1 && (
          <Button
            icon={Sparkles}
            disabled={!studio.editable.value}
            onClick={() => fix(findings.slice(0, listed.value))}
          >
            {text.fixAll}
          </Button>
        )}
      </div>
    </>
  );
}
