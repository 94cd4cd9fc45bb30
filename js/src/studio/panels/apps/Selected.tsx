import { Pin, X } from "lucide";
import type { AppSelection, AppState, SourceClaim, SourcePlace } from "../../../protocol/generated";
import { Button, Composer, fill, IconButton, useStudio } from "../../shared";
import { Review } from "./Dialogs";
import { app, select, shortName } from "./state";
import { text } from "./text";

const LISTED = 4;

const nameOf = ({ node }: AppSelection) => node.label || node.id.split(":id/").at(-1) || shortName(node.class_name);

function Line({ lead, place }: { lead?: string; place: SourcePlace }) {
  return (
    <p title={`${place.file}:${place.line}\n${place.code}`}>
      {lead && <span class="muted">{lead} </span>}
      <code>{`${place.file.split("/").at(-1)}:${place.line}`}</code>
      {place.composable && <span class="muted"> {fill(text.inside, { name: place.composable })}</span>}
    </p>
  );
}

const More = ({ of }: { of: unknown[] }) =>
  of.length > LISTED ? <p class="muted">{fill(text.andMore, { count: of.length - LISTED })}</p> : null;

function Claim({ claim }: { claim: SourceClaim }) {
  return (
    <>
      <p>
        <span class="muted app-lead">{text.source}</span>
        <strong class={`app-${claim.status}`}>{text[claim.status]}</strong> <span class="muted">{claim.reason}</span>
      </p>
      {claim.origins.slice(0, LISTED).map(({ place, constant, call_sites }) => (
        <div key={`${place.file}:${place.line}`} class="app-origin">
          <Line place={place} />
          {constant && <Line lead={text.constant} place={constant} />}
          {call_sites.slice(0, LISTED).map((site) => (
            <Line key={`${site.file}:${site.line}`} lead={text.usedAt} place={site} />
          ))}
          <More of={call_sites} />
        </div>
      ))}
      <More of={claim.origins} />
    </>
  );
}

export function Selected({ selection }: { selection: AppSelection }) {
  const studio = useStudio();
  const { node, stale, claim } = selection;
  const facts = {
    class: node.class_name,
    text: node.password ? text.hidden : node.label,
    id: node.id,
    bounds: node.bounds.join(", "),
    locator: node.locator && `${node.locator.strategy}: ${node.locator.value}`,
  };
  return (
    <section class="app-selected" aria-label={text.selection}>
      <div class="row">
        <h3 class="grow clip">{nameOf(selection)}</h3>
        <IconButton icon={Pin} label={text.pin} disabled={stale} onClick={() => select(studio, node.index, true)} />
        <IconButton icon={X} label={text.deselect} onClick={() => select(studio, null)} />
      </div>
      {stale && (
        <p class="notice warning">
          <strong>{text.stale}</strong> {text.staleHint}
        </p>
      )}
      <dl>
        {(Object.keys(facts) as (keyof typeof facts)[]).map(
          (name) =>
            facts[name] && (
              <div key={name}>
                <dt class="muted">{text[name]}</dt>
                <dd class="app-fact" title={facts[name]}>
                  {facts[name]}
                </dd>
              </div>
            ),
        )}
      </dl>
      <Claim claim={claim} />
    </section>
  );
}

export function Request({ state }: { state: AppState }) {
  const studio = useStudio();
  const { typed, frame } = app(studio);
  /** The text stays in the box until it has really been sent. */
  async function review(request: string) {
    const draft = await studio.act("app_draft", { request, frame: frame.value?.id ?? "" });
    if (draft) studio.dialog.value = <Review draft={draft} />;
    return false;
  }
  return (
    <div class="stack app-foot">
      {state.pins.length > 0 && (
        <ol class="app-pins" aria-label={text.pins}>
          {state.pins.map((pin, position) => (
            <li key={`${pin.node.screen}${pin.node.path}${pin.node.label}`} class="row">
              <span class="badge">{position + 1}</span>
              <span class="clip">{nameOf(pin)}</span>
              {pin.stale && <span class="app-ambiguous">{text.stale}</span>}
              <IconButton
                icon={X}
                label={fill(text.unpin, { name: nameOf(pin) })}
                onClick={() => studio.act("app_unpin", { position })}
              />
            </li>
          ))}
        </ol>
      )}
      <Composer label={text.request} placeholder={text.request} value={typed} onSubmit={review}>
        <span class="grow muted">{state.pins.length > 0 && fill(text.pinned, { count: state.pins.length })}</span>
        <Button type="submit" look="primary" disabled={!typed.value.trim()}>
          {text.review}
        </Button>
      </Composer>
    </div>
  );
}
