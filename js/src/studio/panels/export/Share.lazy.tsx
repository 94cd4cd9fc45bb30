import "./share.css";
import { useSignal } from "@preact/signals";
import { Camera, FileArchive, FileCode, FileText, type IconNode, Image } from "lucide";
import { useEffect } from "preact/hooks";
import type { Download } from "../../../protocol/generated";
import { Button, Dialog, Failure, fill, fromKernel, Icon, Spinner, services, useLoaded, useStudio } from "../../shared";
import { hasRealData, hostsOf, save } from "./saving";
import { text } from "./share.text";
import { VoilaChoice } from "./VoilaChoice";

interface Format {
  icon: IconNode;
  title: string;
  holds: string;
  suffix: string;
  data: boolean | "results";
}

function formats(real: boolean): Format[] {
  const html = { icon: FileCode, suffix: ".html" };
  return [
    { icon: FileText, title: text.pdf, holds: real ? text.realPdfHolds : text.pdfHolds, suffix: ".pdf", data: real },
    { icon: Image, title: text.png, holds: real ? text.realPngHolds : text.pngHolds, suffix: ".png", data: real },
    ...(real
      ? [
          { ...html, icon: Camera, title: text.snapshot, holds: text.snapshotHolds, data: "results" as const },
          { ...html, title: text.interactive, holds: text.interactiveHolds, data: true },
        ]
      : [{ ...html, title: text.html, holds: text.htmlHolds, data: false }]),
    { icon: FileArchive, title: text.zip, holds: text.zipHolds, suffix: ".zip", data: false },
  ];
}

function sizeOf({ data }: Download): string {
  const kilobytes = Math.ceil((data.length * 0.75) / 1000);
  return kilobytes < 1000 ? `${kilobytes} KB` : `${(kilobytes / 1000).toFixed(1)} MB`;
}

function useExportCall({ suffix, data }: Format): string {
  const view = useStudio().view.value;
  const given = [JSON.stringify(`${view?.design?.slug}${data === "results" ? "-snapshot" : ""}${suffix}`)];
  if (suffix !== ".zip" && Number(view?.pages.length) > 1) given.push(`page=${JSON.stringify(view?.page?.id)}`);
  if (data) given.push(data === true ? "data=True" : `data="${data}"`);
  if (view && view.viewport !== "desktop" && (suffix === ".pdf" || suffix === ".png")) {
    given.push(view.viewport === "custom" ? `viewport=(${view.size.join(", ")})` : `viewport="${view.viewport}"`);
  }
  return `export(${given.join(", ")})`;
}

function Choice({ format, design }: { format: Format; design?: string }) {
  const { kernel } = useStudio();
  const { icon, title, holds, suffix, data } = format;
  const call = useExportCall(format);
  const running = useSignal<AbortController | null>(null);
  const outcome = useSignal<Download | Error | null>(null);
  useEffect(() => () => running.value?.abort(), [running]);

  async function start() {
    const { signal } = (running.value = new AbortController());
    outcome.value = null;
    try {
      const made = await kernel.call("download", { suffix, data }, signal);
      save(made);
      outcome.value = made;
    } catch (error) {
      if (!signal.aborted) outcome.value = error as Error;
    }
    running.value = null;
  }

  const made = outcome.value instanceof Error ? null : outcome.value;
  return (
    <li>
      {running.value ? <Spinner /> : <Icon icon={icon} />}
      <div>
        <strong>{title}</strong>
        <p class="muted">{holds}</p>
        {design && <code>{`${design}.${call}`}</code>}
        <div role="status">
          {running.value && <p>{text.preparing}</p>}
          {made && <p>{fill(text.saved, { name: made.name, size: sizeOf(made) })}</p>}
          {made && made.outside.length > 0 && <p>{fill(text.stillNeeds, { addresses: hostsOf(made) })}</p>}
          {made?.notes.map((note) => (
            <p key={note}>{fromKernel(note)}</p>
          ))}
        </div>
        <Failure of={outcome.value instanceof Error && outcome.value} />
      </div>
      {running.value ? (
        <Button onClick={() => running.value?.abort()}>{text.cancel}</Button>
      ) : (
        <Button aria-label={fill(text.downloadAs, { title })} onClick={start}>
          {text.download}
        </Button>
      )}
    </li>
  );
}

function OpenTables() {
  const { kernel } = useStudio();
  const bound = kernel.latest("bindings").value;
  const { value: open, error } = useLoaded(() => kernel.call("open_tables", {}), [bound]);
  const tables = (["markup", "script"] as const).flatMap(
    (reason) => open?.[reason].map((table) => ({ ...table, reason })) ?? [],
  );
  if (!tables.length) return <Failure of={error} />;
  return (
    <section class="share-open">
      <strong>{text.open}</strong>
      <ul>
        {tables.map(({ bindings, computed, columns, reason }) => (
          <li key={`${bindings} ${computed} ${reason}`}>
            {fill(computed ? text.computedColumns : text.boundColumns, {
              names: bindings.join(", "),
              columns: columns.join(", "),
            })}{" "}
            <span class="muted">({text[reason]})</span>
          </li>
        ))}
      </ul>
    </section>
  );
}

export default function Share() {
  const studio = useStudio();
  const real = hasRealData(studio);
  const { value: design } = useLoaded(
    async () => (studio.may("design_in_python") ? studio.kernel.call("design_in_python", {}) : undefined),
    [],
  );
  return (
    <Dialog title={text.title}>
      {!real && Boolean(studio.kernel.latest("bindings").value?.items.length) && <p class="notice">{text.sample}</p>}
      <services.data.BindAgain />
      <ul class="share-choices">
        {formats(real).map((format) => (
          <Choice key={`${format.title} ${real}`} format={format} design={design} />
        ))}
        {studio.may("ship") && <VoilaChoice design={design} />}
      </ul>
      {real && <OpenTables />}
    </Dialog>
  );
}
