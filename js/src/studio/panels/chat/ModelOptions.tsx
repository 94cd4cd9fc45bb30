import "./model-options.css";
import { useSignal } from "@preact/signals";
import type { Price } from "../../../protocol/generated";
import { Failure, fill, Spinner, useLoaded, useStored, useStudio } from "../../shared";
import { dollars } from "../../ui/formats";
import { Setting } from "../../ui/Setting";
import { useSaving } from "../../ui/useSaving";
import { useSettled } from "../../ui/useSettled";
import { text } from "./connect.text";

const EFFORTS = ["off", "low", "medium", "high"] as const;
/** The picker may be on the first screen, which must not wait while the kernel loads the price list. */
const PRICE_AFTER_MS = 800;
const RATES = ["input", "output", "cached"] as const;

function leaveOnEnter(event: KeyboardEvent) {
  if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
  event.preventDefault();
  event.target.blur();
}

function OwnPrice({ model, price, changed }: { model: string; price: Price | null; changed(): void }) {
  const { kernel } = useStudio();
  const rates = useSignal({ input: null, output: null, cached: null, ...price });
  const { failure, inTurn } = useSaving();
  function set(name: (typeof RATES)[number], value: number | null) {
    const next = { ...rates.value, [name]: value };
    rates.value = next;
    if ((next.input === null) !== (next.output === null)) return;
    void inTurn(() => kernel.call("set_price", { model, ...next }).then(changed));
  }
  return (
    // Enter in these fields would otherwise connect the model.
    <details class="own-price" onKeyDown={(event) => leaveOnEnter(event)}>
      <summary class="muted">{text.setPrice}</summary>
      <p class="muted">{text.perMillion}</p>
      <div class="settings-grid">
        {RATES.map((name) => (
          <Setting
            key={name}
            label={text[name]}
            kind="number"
            value={rates.value[name]}
            onChange={(value) => set(name, value)}
          />
        ))}
      </div>
      <Failure of={failure.value} />
    </details>
  );
}

/** The part of the model picker that says what a model costs and how hard it thinks. */
export function ModelOptions({ provider, model }: { provider: string; model: string }) {
  const studio = useStudio();
  const [name, saves] = [useSettled(model, "", PRICE_AFTER_MS), useSignal(0)];
  const { value: terms } = useLoaded(
    () => studio.kernel.call("model_terms", { provider, model: name }).then((found) => ({ ...found, name })),
    [provider, name, saves.value, useStored("settings")],
  );
  const price = terms?.price;
  async function choose(effort: string) {
    await studio.act("save_settings", { changes: { reasoning_effort: effort || null } });
    saves.value++;
  }
  return (
    <>
      <label class="field">
        <span>{text.effort}</span>
        <select disabled={!terms} value={terms?.effort ?? ""} onChange={(event) => choose(event.currentTarget.value)}>
          <option value="">{text.effortDefault}</option>
          {EFFORTS.map((effort) => (
            <option key={effort} value={effort}>
              {text[effort]}
            </option>
          ))}
        </select>
      </label>
      <div class="terms-price">
        <div class="field">
          <span>{text.price}</span>
          <p>
            {price
              ? fill(text.priced, { input: dollars(price.input), output: dollars(price.output) })
              : terms?.name
                ? text.unknown
                : model && <Spinner />}
          </p>
        </div>
        {terms?.name && (
          <OwnPrice
            key={terms.label}
            model={terms.label}
            price={terms.own_price ? terms.price : null}
            changed={() => saves.value++}
          />
        )}
      </div>
    </>
  );
}
