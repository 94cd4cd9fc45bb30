import "./freeze.css";
import { Hammer, LockOpen, Snowflake } from "lucide";
import { Button, Icon, lazy, register, type Studio, services, useStudio } from "../../shared";
import type { Step } from "./Dialogs.lazy";
import { Subject } from "./Subject";
import { text } from "./text";

const Dialogs = lazy(() => import("./Dialogs.lazy"));

const ask = (studio: Studio, step: Step) => (studio.dialog.value = <Dialogs step={step} />);

/** Only while what would be frozen is what the person sees. */
const freezable = ({ editable, view }: Studio) => editable.value && view.value?.page && !view.value.trouble;

function FreezeButton() {
  const studio = useStudio();
  const design = studio.view.value?.design;
  if (!design || design.frozen || !studio.may("freeze")) return null;
  return (
    <Button
      look="primary"
      class="freeze-button"
      icon={Snowflake}
      aria-label={text.freeze}
      title={text.freeze}
      disabled={!freezable(studio)}
      onClick={() => ask(studio, "freeze")}
    >
      <span class="roomy">{text.freeze}</span>
    </Button>
  );
}

function Banner() {
  const studio = useStudio();
  const frozen = studio.kernel.latest("freeze").value?.frozen;
  if (!frozen) return null;
  return (
    <div class={`banner freeze-banner ${frozen.drift ? "drifted" : ""}`} role="status">
      <Icon icon={Snowflake} />
      <span class="grow clip" title={frozen.drift ? text.drift : (frozen.note ?? "")}>
        <strong>{text.frozen}</strong> {frozen.drift ? text.drift : frozen.note}
      </span>
      {frozen.drift && <Button onClick={() => studio.act("restore_frozen", {})}>{text.restore}</Button>}
      <Button look="plain" onClick={() => ask(studio, "bundle")}>
        {text.bundle}
      </Button>
      <Button look="plain" onClick={() => ask(studio, "thaw")}>
        {text.thaw}
      </Button>
      {studio.may("implement") && (
        <Button look="primary" icon={Hammer} onClick={() => ask(studio, "implement")}>
          {text.implement}
        </Button>
      )}
    </div>
  );
}

/** The three ways on, under the turn that completed a round. */
function Offer() {
  const studio = useStudio();
  const { turns, declined } = services.chat.state(studio);
  const last = turns.value.at(-1);
  const offered = last?.turn.offers_freeze && last.turn.status === "done" && !last.undone;
  if (!offered || declined.value === last.turn.id || !studio.editable.value) return null;
  function refine() {
    declined.value = last?.turn.id;
    services.chat.compose(studio);
  }
  return (
    <div class="stack freeze-offer">
      <span class="muted">{text.offer}</span>
      <div class="row">
        <Button onClick={refine}>{text.refine}</Button>
        <Button onClick={() => ask(studio, "freeze")}>{text.freeze}</Button>
        {studio.may("implement") && <Button onClick={() => ask(studio, "implement")}>{text.freezeAndImplement}</Button>}
      </div>
    </div>
  );
}

register({
  slots: [
    { slot: "bar-end", order: 90, view: FreezeButton },
    { slot: "above-canvas", order: 0, view: Banner },
    { slot: "left-heading", order: 0, view: Subject },
    { slot: "chat-end", order: 10, view: Offer },
  ],
  commands(studio) {
    const frozen = studio.view.value?.design?.frozen;
    return [
      {
        title: text.freezeCommand,
        icon: Snowflake,
        needs: "freeze",
        disabled: !freezable(studio),
        run: () => ask(studio, "freeze"),
      },
      {
        title: text.implementCommand,
        icon: Hammer,
        needs: "implement",
        disabled: !frozen,
        run: () => ask(studio, "implement"),
      },
      { title: text.thawCommand, icon: LockOpen, needs: "thaw", disabled: !frozen, run: () => ask(studio, "thaw") },
    ];
  },
});
