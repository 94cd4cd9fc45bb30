import { type Signal, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { ActivityEvent } from "../../../protocol/generated";
import { useStudio } from "../../shared";

export type Row = Omit<ActivityEvent, "source" | "by" | "status"> & {
  source: ActivityEvent["source"] | "console";
  by: ActivityEvent["by"] | "page";
  status: ActivityEvent["status"] | "warning";
  line?: number;
};

const KEPT = 1000;
const KEPT_LINES = 200;
const PAUSE_MS = 150;

/** What the kernel has recorded of the open design. */
export function useActivityEvents(): Signal<Row[]> {
  const studio = useStudio();
  const rows = useSignal<Row[]>([]);
  const id = studio.view.value?.design?.id;
  useEffect(() => {
    rows.value = [];
    const stop = studio.kernel.on("activity", ({ design, items }) => {
      if (design !== id) return;
      rows.value = [...new Map([...rows.value, ...items].map((row) => [row.id, row])).values()].slice(-KEPT);
    });
    void studio.act("follow_activity", {});
    return stop;
  }, [id]);
  return rows;
}

/** The preview's console. The lines are asked for, so a page cannot flood the Studio, and they never leave it. */
export function useConsole(): Signal<Row[]> {
  const { frame, view } = useStudio();
  const rows = useSignal<Row[]>([]);
  useEffect(() => void (rows.value = []), [view.value?.design?.id]);
  useEffect(() => {
    const load = Math.random();
    let [after, current] = [0, true];
    async function follow() {
      const lines = await frame.call("consoleLines", after);
      if (!current || !Array.isArray(lines)) return;
      after = Number(lines.at(-1)?.number);
      // A page can forge any of this.
      const added = lines.slice(-KEPT_LINES).map(
        (line): Row => ({
          id: `${load}-${Number(line.number)}`,
          source: "console",
          by: "page",
          action: "",
          text: String(line.text).slice(0, 500),
          status: line.level === "error" ? "failed" : line.level === "warn" ? "warning" : "done",
          detail: "",
          path: line.path ? String(line.path).slice(0, 500) : null,
          line: Number(line.line) || undefined,
          in_project: false,
          time: Math.min(Math.max(Number(line.time) || 0, 0), Date.now() / 1000),
        }),
      );
      rows.value = [...rows.value, ...added].slice(-KEPT_LINES);
      setTimeout(follow, PAUSE_MS);
    }
    void follow();
    return () => {
      current = false;
    };
  }, [frame.page.value]);
  return rows;
}
