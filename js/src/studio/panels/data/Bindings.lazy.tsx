import "./bindings.css";
import { Database, Lock, Unlink } from "lucide";
import type { BindingInfo } from "../../../protocol/generated";
import { Empty, fill, fromKernel, Icon, IconButton, services, useStudio } from "../../shared";
import { text } from "./bindings.text";
import { Sharing } from "./Sharing";
import { BindingActions, Unbound } from "./Variables";

function size({ shape, rows }: BindingInfo): string {
  if (shape.kind !== "table") return text[shape.kind];
  return rows === null ? "" : rows === 1 ? text.oneRow : fill(text.rows, { count: rows.toLocaleString() });
}

function Binding({ item }: { item: BindingInfo }) {
  const studio = useStudio();
  const { name, shape, live, breaks } = item;
  return (
    <li class="stack padded">
      <div class="row">
        <strong class="grow clip">{name}</strong>
        <span class="muted">{size(item)}</span>
        {studio.may("unbind") && (
          <IconButton
            icon={Unlink}
            label={fill(text.unbind, { name })}
            onClick={() => studio.act("unbind", { name })}
          />
        )}
      </div>
      {!live && <p class="notice">{text.standIns}</p>}
      {!live && <services.data.BindAgain only={name} />}
      {breaks.map((line) => (
        <p key={line} class="notice warning">
          {line}
        </p>
      ))}
      <BindingActions item={item} />
      <dl>
        {Object.entries(shape.columns ?? {}).map(([column, type]) => (
          <div key={column} class="row">
            <dt class="grow clip" title={column}>
              <code>{column}</code>
            </dt>
            <dd class="muted">{fromKernel(type)}</dd>
          </div>
        ))}
      </dl>
      {live && studio.may("share_data") && <Sharing item={item} />}
    </li>
  );
}

export default function Bindings() {
  const studio = useStudio();
  const items = studio.kernel.latest("bindings").value?.items ?? [];
  const canPick = Boolean(studio.kernel.latest("bindable").value?.variables.length);
  return (
    <div class="scroll bindings">
      {!items.length && (
        <Empty icon={Database} title={text.emptyTitle} hint={canPick ? text.pickOne : text.emptyHint}>
          {!canPick && <code>studio.design.bind(sales=frame)</code>}
        </Empty>
      )}
      <ul>
        {items.map((item) => (
          <Binding key={item.name} item={item} />
        ))}
      </ul>
      {studio.may("variables") && <Unbound />}
      {items.some(({ live }) => live) && (
        <p class="row padded muted">
          <Icon icon={Lock} class="small" />
          {text.sealed}
        </p>
      )}
    </div>
  );
}
