import "./source.css";
import { Copy } from "lucide";
import type { FigureSource } from "../../../protocol/generated";
import { Button, Failure, fill, services, useLoaded, useStudio } from "../../shared";
import { copyAndTell } from "../../ui/clipboard";
import { Section } from "../../ui/Section";
import { text } from "./source.text";

const SHOWN_ROWS = 10;

const shown = (value: unknown): string =>
  Array.isArray(value) ? value.map(shown).join(", ") : value === null ? text.missing : String(value);

function Rows({ columns, result }: { columns: string[]; result: NonNullable<FigureSource["result"]> }) {
  const rows = result.rows.slice(0, SHOWN_ROWS);
  return (
    <>
      {rows.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
        <section class="query-rows" tabIndex={0} aria-label={text.result}>
          <table>
            <thead>
              <tr>
                {columns.map((name) => (
                  <th key={name}>{name}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map((row, position) => (
                <tr key={position}>
                  {row.map((cell, column) => (
                    <td key={column}>{shown(cell)}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      )}
      <span class="muted">{fill(text.count, { shown: rows.length, total: result.total.toLocaleString() })}</span>
    </>
  );
}

/** A KPI asks several times, so the files and inputs of `earlier` sources are not shown again. */
function Query({ source, earlier }: { source: FigureSource; earlier: FigureSource[] }) {
  const studio = useStudio();
  const { real, python, result, problem } = source;
  const files = source.files.filter(({ path }) => !earlier.some((it) => it.files.some((file) => file.path === path)));
  const inputs = Object.entries(source.inputs).filter(([name]) => !earlier.some((it) => name in it.inputs));
  return (
    <div class="stack query-source">
      {problem && <p class="notice error">{problem.message}</p>}
      {result && !real && <p class="notice">{text.standIns}</p>}
      {result && <Rows columns={source.columns} result={result} />}
      {inputs.map(([name, value]) => (
        <div key={name} class="row">
          <code>${name}</code>
          <span class="grow clip">{shown(value)}</span>
        </div>
      ))}
      {files.map(({ path, sql }) => (
        <div key={path} class="code">
          <button
            type="button"
            class="muted clip"
            onClick={() => services.files.openFile(studio, path, (problem?.path === path && problem.line) || 1)}
          >
            {path}
          </button>
          <pre>{sql.trim()}</pre>
        </div>
      ))}
      <div class="code">
        <pre>{python}</pre>
      </div>
      <Button icon={Copy} onClick={() => copyAndTell(studio, python)}>
        {text.copy}
      </Button>
    </div>
  );
}

/** `version` changes whenever the selection's figures may have. */
export default function Source({ inputs, version }: { inputs: Record<string, unknown>; version: unknown[] }) {
  const { kernel } = useStudio();
  const { value, error } = useLoaded(() => kernel.call("figure_sources", { inputs }), [inputs, ...version]);
  if (!error && !value?.length) return null;
  return (
    <Section title={text.title} open>
      <Failure of={error} />
      {value?.map((source, position) => (
        <Query key={source.python} source={source} earlier={value.slice(0, position)} />
      ))}
    </Section>
  );
}
