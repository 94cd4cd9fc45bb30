import { PlugZap } from "lucide";
import { Icon, register, useStudio } from "../../shared";
import { connectionText } from "./text";

function Connection() {
  const state = useStudio().kernel.connection.value;
  if (state === "live") return null;
  return (
    <div class="banner alarm" role="alert">
      <Icon icon={PlugZap} />
      <span class="grow">{connectionText(state)}</span>
    </div>
  );
}

register({
  slots: [{ slot: "above-canvas", order: 0, view: Connection }],
  start(studio) {
    let renewed: string | null = null;
    const { frame, view } = studio;
    // A page that the server answers without the runtime is the notice that its grant has ended.
    const renew = async (grant: string) => {
      if (grant !== view.value?.grant || renewed) return;
      renewed = grant;
      await studio.act("renew_grant", {});
    };
    return [frame.on("ended", renew), frame.on("ready", () => (renewed = null))];
  },
});
