import "./conformance.css";
import { type Signal, useSignal } from "@preact/signals";
import { Copy, ScanSearch, SquareTerminal } from "lucide";
import type { Comparison, ConformanceInfo } from "../../../protocol/generated";
import { Button, Empty, Failure, fill, useStudio } from "../../shared";
import { copyAndTell } from "../../ui/clipboard";
import { percent } from "../../ui/formats";
import { StageFrame } from "../../ui/StageFrame";
import { text } from "./conformance.text";

const LISTED = 30;

const differs = ({ regions, missing_text }: Comparison) => regions.length + missing_text.length > 0;

function Details({ comparison }: { comparison: Comparison }) {
  const { missing_text, regions, notes, design_png, built_png, difference_png } = comparison;
  const pictures = { design: design_png, built: built_png, difference: difference_png };
  const place = (line: number | null) => line !== null && <span class="muted">{fill(text.line, { line })}</span>;
  return (
    <>
      {notes.map((note) => (
        <p key={note} class="muted">
          {note}
        </p>
      ))}
      <div class="conform-lists">
        {missing_text.length > 0 && (
          <section aria-label={text.missing}>
            <h3>{`${text.missing} (${missing_text.length})`}</h3>
            {missing_text.slice(0, LISTED).map((item) => (
              <p key={item.text} class="row">
                <span class="grow clip">{item.text}</span>
                {place(item.line)}
              </p>
            ))}
          </section>
        )}
        {regions.length > 0 && (
          <section aria-label={text.regions}>
            <h3>{`${text.regions} (${regions.length})`}</h3>
            {regions.slice(0, LISTED).map(({ box, near, line }, index) => (
              <p key={index} class="row">
                <code>{fill(text.region, { ...box })}</code>
                <span class="grow clip">{near}</span>
                {place(line)}
              </p>
            ))}
          </section>
        )}
      </div>
      <div class="conform-pictures">
        {(["design", "built", "difference"] as const).map((name) => (
          <figure key={name}>
            <figcaption class="muted">{text[name]}</figcaption>
            <img alt={`${text[name]}: ${comparison.page}`} src={`data:image/png;base64,${pictures[name]}`} />
          </figure>
        ))}
      </div>
    </>
  );
}

function Result({ result }: { result: ConformanceInfo }) {
  const studio = useStudio();
  const { comparisons, matches } = result;
  const chosen = useSignal(Math.max(0, comparisons.findIndex(differs)));
  const comparison = comparisons[chosen.value];
  const severalPages = comparisons.some(({ page }) => page !== comparisons[0]?.page);
  const hasCoder = studio.kernel.latest("project").value?.target && studio.view.value?.design?.frozen;

  async function send() {
    if ((await studio.act("send_to_coder", { request: result.text })) !== undefined) studio.show("chat");
  }
  const copy = () => copyAndTell(studio, result.text);

  return (
    <>
      <div class="row conform-wrap">
        <strong class={`grow notice ${matches ? "success" : "warning"}`} role="status">
          {matches
            ? text.matches
            : fill(text.differs, { count: comparisons.filter(differs).length, total: comparisons.length })}
        </strong>
        {!matches && navigator.clipboard && (
          <Button icon={Copy} onClick={copy}>
            {text.copy}
          </Button>
        )}
        {!matches && hasCoder && (
          <Button look="primary" icon={SquareTerminal} onClick={send}>
            {text.send}
          </Button>
        )}
      </div>
      <fieldset class="row conform-wrap" aria-label={text.views}>
        {comparisons.map((item, index) => (
          <Button key={index} aria-pressed={index === chosen.value} onClick={() => (chosen.value = index)}>
            {[
              severalPages && item.page,
              item.viewport,
              differs(item) ? fill(text.share, { share: percent(item.share) }) : text.same,
            ]
              .filter(Boolean)
              .join(" · ")}
          </Button>
        ))}
      </fieldset>
      {comparison && <Details comparison={comparison} />}
    </>
  );
}

/** `addresses` outlive the view, by design and page. */
export default function Conformance({ addresses }: { addresses: Signal<Record<string, string>> }) {
  const studio = useStudio();
  const { design, pages = [] } = studio.view.value ?? {};
  const state = useSignal<{ result?: ConformanceInfo; error?: string; busy?: AbortController; design?: string }>({});
  const { result, error, busy } = state.value.design === design?.id ? state.value : {};
  const address = (page: string) => addresses.value[`${design?.id} ${page}`] ?? "";
  const urls = Object.fromEntries(pages.map(({ id }) => [id, address(id).trim()]).filter(([, url]) => url));

  async function compare(event: Event) {
    event.preventDefault();
    const stop = new AbortController();
    state.value = { busy: stop, design: design?.id };
    const outcome = await studio.kernel.call("conformance", { urls }, stop.signal).then(
      (result) => ({ result }),
      (error) => (stop.signal.aborted ? {} : { error: error.message }),
    );
    state.value = { ...outcome, design: design?.id };
  }

  return (
    <StageFrame title={text.title} detail={!design?.frozen && text.notFrozen}>
      <div class="scroll stack conform">
        <form class="conform-form" aria-label={text.addresses} onSubmit={compare}>
          <div class="stack">
            {pages.map(({ id, name }) => (
              <label key={id} class="field">
                <span class="clip">{name || id}</span>
                <input
                  type="url"
                  placeholder="http://localhost:5173/"
                  value={address(id)}
                  onInput={(event) =>
                    (addresses.value = { ...addresses.value, [`${design?.id} ${id}`]: event.currentTarget.value })
                  }
                />
              </label>
            ))}
          </div>
          <Button type="submit" icon={ScanSearch} busy={Boolean(busy)} disabled={!Object.keys(urls).length}>
            {text.compare}
          </Button>
          {busy && <Button onClick={() => busy.abort()}>{text.cancel}</Button>}
        </form>
        <Failure of={error} />
        {result ? (
          <Result result={result} />
        ) : (
          <Empty icon={ScanSearch} title={text.empty} hint={busy ? text.comparing : text.emptyHint} />
        )}
      </div>
    </StageFrame>
  );
}
