// The Data panel's parts for the host: what can be bound, and what can be done with a binding.
import "./variables.css";
import { ChartLine, Code, FileSpreadsheet, LayoutDashboard, RefreshCw, Table, Trash2 } from "lucide";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import type { BindingInfo } from "../../../protocol/generated";
import { Button, fill, Icon, IconButton, type Studio, useStudio } from "../../shared";
import { copyAndTell } from "../../ui/clipboard";
import { FormDialog } from "../../ui/FormDialog";
import { addDashboard, dashboardTables, makeDashboard } from "./dashboards";
import { text } from "./variables.text";

function deleteFile(studio: Studio, name: string, file: string): void {
  const run = () => studio.kernel.call("delete_dropped_file", { name });
  studio.dialog.value = (
    <FormDialog title={fill(text.deleteFile, { name: file })} action={text.delete} run={run}>
      <p>{text.deleteHint}</p>
    </FormDialog>
  );
}

export function BindingActions({ item: { name, shape, live } }: { item: BindingInfo }) {
  const studio = useStudio();
  const { state, python } = studio.kernel.latest("bindable").value?.origins[name] ?? {};
  const canMake = shape.kind === "table" && studio.may("add_dashboard") && studio.editable.value;
  if (!canMake && !python) return null;
  return (
    <>
      {state && state !== "same" && state !== "file" && <p class="notice warning">{fill(text[state], { name })}</p>}
      <div class="row binding-actions">
        {state === "changed" && (
          <Button icon={RefreshCw} onClick={() => studio.act("bind_variable", { name })}>
            {text.bindAgain}
          </Button>
        )}
        {canMake && (
          <Button
            icon={LayoutDashboard}
            onClick={() => (live ? makeDashboard : addDashboard)(studio, name).catch((why) => studio.fail(why))}
          >
            {text.dashboard}
          </Button>
        )}
        {python && (
          <IconButton
            icon={Code}
            label={text.copy}
            onClick={() => copyAndTell(studio, python, fill(text.copied, { name }))}
          />
        )}
        {state === "same" && (
          <IconButton icon={RefreshCw} label={text.bindAgain} onClick={() => studio.act("bind_variable", { name })} />
        )}
      </div>
    </>
  );
}

interface EntryProps {
  icon: typeof Table;
  name: string;
  detail: string;
  operation: "bind_variable" | "bind_dropped_file";
  children: ComponentChildren;
}

function Entry({ icon, name, detail, operation, children }: EntryProps) {
  const studio = useStudio();
  return (
    <li class="row">
      <Icon icon={icon} />
      <div class="grow" title={`${name}: ${detail}`}>
        <div class="clip">{name}</div>
        <div class="clip muted">{detail}</div>
      </div>
      {children}
      <Button aria-label={fill(text.bindName, { name })} onClick={() => studio.act(operation, { name })}>
        {text.bind}
      </Button>
    </li>
  );
}

/** The kernel's variables and the dropped files that are not bound. */
export function Unbound() {
  const studio = useStudio();
  const { kernel } = studio;
  // Outside IPython nothing announces that a cell has run.
  useEffect(() => void kernel.call("variables", {}).catch(() => undefined), []);
  const { variables = [], files = {}, origins = {} } = kernel.latest("bindable").value ?? {};
  const live = kernel.latest("bindings").value?.items.flatMap(({ name, live }) => (live ? [name] : [])) ?? [];
  const free = variables.filter(({ name }) => !live.includes(name));
  const dropped = Object.entries(files).filter(([name]) => origins[name]?.state !== "file");
  const tables = dashboardTables(studio);
  return (
    <div class="stack padded unbound">
      {(free.length > 0 || !variables.length) && <h3>{text.inNotebook}</h3>}
      {!variables.length && <p class="muted">{text.none}</p>}
      {free.length > 0 && (
        <ul>
          {free.map(({ name, kind, type, rows, columns }) => {
            const size = rows === null ? "" : fill(text.size, { rows: rows.toLocaleString(), columns: columns ?? 1 });
            const [icon, detail] = [kind === "table" ? Table : ChartLine, [size, type].filter(Boolean).join(" · ")];
            return (
              <Entry key={name} icon={icon} name={name} detail={detail} operation="bind_variable">
                {tables.includes(name) && (
                  <IconButton
                    icon={LayoutDashboard}
                    label={fill(text.dashboardOf, { name })}
                    onClick={() => makeDashboard(studio, name).catch((why) => studio.fail(why))}
                  />
                )}
              </Entry>
            );
          })}
        </ul>
      )}
      {dropped.length > 0 && (
        <>
          <h3>{text.dropped}</h3>
          <ul>
            {dropped.map(([name, file]) => (
              <Entry key={name} icon={FileSpreadsheet} name={name} detail={file} operation="bind_dropped_file">
                <IconButton
                  icon={Trash2}
                  label={fill(text.deleteFile, { name: file })}
                  onClick={() => deleteFile(studio, name, file)}
                />
              </Entry>
            ))}
          </ul>
        </>
      )}
    </div>
  );
}
