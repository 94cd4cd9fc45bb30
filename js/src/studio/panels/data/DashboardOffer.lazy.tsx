import "./dashboard-offer.css";
import { useSignal } from "@preact/signals";
import { LayoutDashboard } from "lucide";
import { Button, Failure, fill, useLoaded, useStudio } from "../../shared";
import { dashboardTables, makeDashboard } from "./dashboards";
import { text } from "./variables.text";

const SHOWN = 6;

export default function DashboardOffer({ fresh }: { fresh: boolean }) {
  const studio = useStudio();
  const tables = dashboardTables(studio, fresh);
  const failure = useSignal("");
  const commit = studio.kernel.latest("history").value?.commit;
  const { value: use } = useLoaded(async () => (fresh ? "none" : studio.kernel.call("data_use", {})), [commit]);
  async function make(name: string) {
    const dialog = studio.dialog.value;
    try {
      await makeDashboard(studio, name, fresh);
      if (studio.dialog.value === dialog) studio.dialog.value = null;
    } catch (error) {
      // A dialog would cover a toast, and the start screen has gone once a design is open.
      if (dialog) failure.value = (error as Error).message;
      else studio.fail(error);
    }
  }
  if (!fresh && (use ?? "own") === "own") return null;
  return (
    <div class="stack dashboard-offer">
      <p>
        <strong>{text.offerTitle}</strong> <span class="muted">{text.offerHint}</span>
      </p>
      <div class="row">
        {tables.slice(0, SHOWN).map((name) => (
          <Button
            key={name}
            icon={LayoutDashboard}
            aria-label={fill(text.dashboardOf, { name })}
            onClick={() => make(name)}
          >
            <span class="clip">{name}</span>
          </Button>
        ))}
      </div>
      {tables.length > SHOWN && <p class="muted">{text.more}</p>}
      <Failure of={failure.value} />
    </div>
  );
}
