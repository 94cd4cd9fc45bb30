import { useSignal } from "@preact/signals";
import type { Preset } from "../../../protocol/generated";
import { useStudio } from "../../shared";
import { text } from "./text";

const ROLES = {
  "--bg": "roleBg",
  "--panel": "rolePanel",
  "--panel2": "rolePanel2",
  "--border": "roleBorder",
  "--text": "roleText",
  "--muted": "roleMuted",
  "--accent": "roleAccent",
  "--accent-ink": "roleAccentInk",
  "--ok": "roleOk",
  "--warn": "roleWarn",
  "--err": "roleErr",
  "--info": "roleInfo",
} as const;

/** Which of a brand's colours plays which part. A correction is saved with the preset, and the rest follows it. */
export function Mapping({ preset, changed }: { preset: Preset; changed(): void }) {
  const studio = useStudio();
  const shown = useSignal(preset);
  const { id, name, tokens, mapping = [], colours = {} } = shown.value;

  async function correct(token: string, source: string) {
    shown.value = (await studio.act("correct_preset", { preset: id, token, source: source || null })) ?? shown.value;
    changed();
  }

  const sample = Object.fromEntries(mapping.map(({ token, value }) => [token, value]));
  return (
    <div class="stack brand-mapping">
      {tokens["--bg"] && (
        <div class="brand-sample" style={sample} aria-hidden="true">
          <strong class="clip">{name}</strong>
          <span class="brand-panel">{text.roleMuted}</span>
          <span class="style-action">{text.action}</span>
        </div>
      )}
      <p class="muted">{text.mappingHint}</p>
      <div class="brand-roles">
        {Object.entries(ROLES).map(([token, label]) => {
          const role = mapping.find((each) => each.token === token);
          return (
            <label key={token}>
              <span class="row">
                <i style={{ backgroundColor: role?.value }} />
                {text[label]}
              </span>
              <select value={role?.source ?? ""} onChange={(event) => correct(token, event.currentTarget.value)}>
                <option value="">{role ? (role.source ? text.automatic : text.derived) : text.unchanged}</option>
                {Object.entries(colours).map(([source, value]) => (
                  <option key={source} value={source}>
                    {source.slice(2)} · {value}
                  </option>
                ))}
              </select>
            </label>
          );
        })}
      </div>
    </div>
  );
}
