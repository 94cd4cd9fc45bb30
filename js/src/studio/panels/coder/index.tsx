import { useSignal } from "@preact/signals";
import { Bot, Check, Unplug, X } from "lucide";
import { Button, fill, Icon, IconButton, register, Spinner, services, useStudio } from "../../shared";
import { text } from "./text";

/** Follows the coding agent's latest turn from queued to finished. */
function Banner() {
  const studio = useStudio();
  const turns = services.chat.state(studio).turns.value.flatMap(({ turn }) => (turn.by_coder ? [turn] : []));
  const active = turns.find(({ status }) => status === "running" || status === "queued");
  const followed = useSignal<string | undefined>();
  if (active && followed.peek() !== active.id) followed.value = active.id;
  const turn = turns.find(({ id }) => id === followed.value);
  if (!turn || turn.status === "held") return null;
  const waiting = turn.items.some((item) => item.kind === "permission" && item.chosen === null);
  return (
    <div class="banner" role="status">
      {active && !waiting ? <Spinner /> : <Icon icon={turn.status === "done" ? Check : Bot} />}
      <span class="grow clip">
        <strong>{fill(text[waiting ? "waiting" : turn.status], { name: turn.model })}</strong> {turn.request}
      </span>
      {studio.openPanel("right")?.id !== "chat" && (
        <Button look={waiting ? "primary" : "outline"} onClick={() => studio.show("chat")}>
          {text.show}
        </Button>
      )}
      {!active && <IconButton icon={X} label={text.dismiss} onClick={() => (followed.value = undefined)} />}
    </div>
  );
}

function Installed() {
  const studio = useStudio();
  const status = studio.kernel.latest("coder").value?.status;
  if (!status?.installed.length) return null;
  async function use(agent: string) {
    if ((await studio.act("connect_coder", { agent })) !== undefined)
      services.chat.state(studio).choosingModel.value = false;
  }
  return (
    <div class="stack connect">
      <h3>{text.installed}</h3>
      {status.installed.map(({ id, name }) => (
        <Button key={id} icon={name === status.connected ? Check : Bot} onClick={() => use(id)}>
          {fill(text.use, { name })}
        </Button>
      ))}
    </div>
  );
}

function Delivery() {
  const delivery = useStudio().kernel.latest("delivery").value?.delivery;
  if (delivery !== "delivered" && delivery !== "expired") return null;
  return <p class={`notice ${delivery === "delivered" ? "success" : ""}`}>{text[delivery]}</p>;
}

register({
  slots: [
    { slot: "above-canvas", order: 10, view: Banner },
    { slot: "connect", order: 10, view: Installed },
    { slot: "pick-status", order: 10, view: Delivery },
  ],
  commands(studio) {
    const name = studio.kernel.latest("coder").value?.status.connected;
    const run = () => studio.act("connect_coder", { agent: null });
    return name
      ? [{ title: fill(text.disconnect, { name }), icon: Unplug, needs: "connect_coder", menu: 70, run }]
      : [];
  },
});
