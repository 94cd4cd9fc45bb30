import "./usage.css";
import { useSignal } from "@preact/signals";
import { ChartColumn, Download } from "lucide";
import type { UsageReport } from "../../../protocol/generated";
import { Button, Empty, Failure, fill, Segmented, useLoaded, useStored, useStudio } from "../../shared";
import { saveAs } from "../../ui/files";
import { dollars } from "../../ui/formats";
import { Budget } from "./Budget";
import { Conversations } from "./Conversations";
import { compact, costOf, tokensOf } from "./figures";
import { Heatmap } from "./Heatmap";
import { text } from "./text";

const TABS = ["totals", "conversations", "limits"] as const;
const GROUPINGS = ["day", "model", "design", "purpose"] as const;

function Totals({ report }: { report: UsageReport }) {
  const by = useSignal<(typeof GROUPINGS)[number]>("day");
  const { total } = report;
  const rows = Object.entries(report.groups[by.value] ?? {}).sort(([one, first], [other, second]) =>
    by.value === "day" ? other.localeCompare(one) : tokensOf(second) - tokensOf(first),
  );
  const named = (key: string) =>
    by.value === "purpose" ? text[`purpose_${key}` as "purpose_turn"] : key || text.noDesign;
  const partly = total.unpriced > 0 && total.unpriced < total.requests;
  const figures = [
    [text.cost, partly ? `${dollars(total.known_cost)}+` : costOf(total)],
    [text.tokens, compact(tokensOf(total))],
    [text.cacheHits, `${Math.round((100 * total.cache_read_tokens) / (total.input_tokens || 1))}%`],
    [text.requests, total.requests.toLocaleString()],
  ];
  return (
    <>
      <dl class="usage-figures">
        {figures.map(([name, figure]) => (
          <div key={name}>
            <dt class="muted">{name}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
      {total.unpriced > 0 && <p class="muted">{fill(text.unpriced, { count: total.unpriced })}</p>}
      <Heatmap report={report} />
      {rows.length ? (
        <>
          <Segmented class="even" of={GROUPINGS} names={text} chosen={by} />
          <table class="usage-table">
            <thead>
              <tr>
                {[text[by.value], text.requests, text.tokens, text.cost].map((name) => (
                  <th key={name}>{name}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map(([key, used]) => (
                <tr key={key}>
                  <td>{named(key)}</td>
                  <td>{used.requests.toLocaleString()}</td>
                  <td
                    title={fill(text.inOut, {
                      input: used.input_tokens.toLocaleString(),
                      output: used.output_tokens.toLocaleString(),
                    })}
                  >
                    {compact(tokensOf(used))}
                  </td>
                  <td>{costOf(used)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </>
      ) : (
        <Empty icon={ChartColumn} title={text.empty} hint={text.emptyHint} />
      )}
    </>
  );
}

export default function Usage() {
  const studio = useStudio();
  const tab = useSignal<(typeof TABS)[number]>("totals");
  const [days, everywhere] = [useSignal(30), useSignal(false)];
  const turn = studio.kernel.latest("turn").value?.item.turn;
  const { value: report, error } = useLoaded(
    () => studio.kernel.call("usage_report", { days: days.value || null, everywhere: everywhere.value }),
    [days.value, everywhere.value, useStored("settings"), useStored("usage")],
  );

  async function download() {
    const since = report && days.value ? Object.keys(report.groups.day ?? {}).sort()[0] : null;
    const csv = await studio.act("usage_csv", { since, everywhere: everywhere.value });
    if (csv !== undefined) saveAs("usage.csv", `\ufeff${csv}`);
  }

  return (
    <div class="scroll stack usage">
      <Segmented class="even" of={TABS} names={text} chosen={tab} />
      <Failure of={error} />
      {tab.value === "conversations" && <Conversations key={turn?.status} />}
      {tab.value === "limits" && report && <Budget budget={report.budget} />}
      {tab.value === "totals" && report && (
        <>
          <div class="row">
            <select
              aria-label={text.period}
              value={days.value}
              onChange={(event) => (days.value = Number(event.currentTarget.value))}
            >
              {[1, 7, 30, 0].map((count) => (
                <option key={count} value={count}>
                  {count > 1 ? fill(text.days, { count }) : count ? text.today : text.allTime}
                </option>
              ))}
            </select>
            <select
              aria-label={text.scope}
              value={String(everywhere.value)}
              onChange={() => (everywhere.value = !everywhere.value)}
            >
              <option value="false">{text.here}</option>
              <option value="true">{text.everywhere}</option>
            </select>
            <span class="grow" />
            <Button icon={Download} disabled={!report.total.requests} onClick={download}>
              {text.csv}
            </Button>
          </div>
          <Totals report={report} />
        </>
      )}
    </div>
  );
}
