import { lazy, register, useStudio } from "../../shared";

const Dock = lazy(() => import("./Dock.lazy"));

function WhileMaximised() {
  const studio = useStudio();
  return studio.maximised.value && !studio.narrow.value ? <Dock /> : null;
}

register({ slots: [{ slot: "work", order: 0, view: WhileMaximised }] });
