import { useSignal } from "@preact/signals";
import { CircleStop, ListOrdered, Play, Plus, Workflow } from "lucide";
import { useRef } from "preact/hooks";
import type { WorkflowFile, WorkflowStep } from "../../../protocol/generated";
import { Button, Empty, Failure, fill, Palette, useLoaded, useStored, useStudio } from "../../shared";
import { useSaving } from "../../ui/useSaving";
import { Graph, titled } from "./Graph";
import { StepEditor } from "./StepEditor";
import { text } from "./text";

const COMMON = ["fork", "apply_style", "ask", "check", "export_design"];

/** One workflow. Every change is saved at once. */
export function Flow({ name }: { name: string }) {
  const studio = useStudio();
  const { kernel } = studio;
  const [steps, version, saved] = [useSignal<WorkflowStep[]>(), useSignal(""), useSignal("")];
  const [selected, order] = [useSignal(""), useSignal<string[]>([])];
  const { failure, inTurn } = useSaving();
  const { value: kinds = [] } = useLoaded(() => kernel.call("step_kinds", {}), []);
  const latest = kernel.latest("workflow").value;
  const run = latest?.name === name && latest.saved === saved.value ? latest : undefined;

  const stamp = (file: WorkflowFile) => ([version.value, saved.value] = [file.version, file.saved]);
  function take(file: WorkflowFile) {
    steps.value = file.graph.steps;
    stamp(file);
  }
  const load = () => kernel.call("open_workflow", { name }).then(take);
  // An edit that is on its way keeps the version that it started from, so that it cannot overwrite an outside change.
  const unsaved = useRef(0);
  const { error: unreadable } = useLoaded(async () => {
    const file = await kernel.call("open_workflow", { name });
    if (unsaved.current || (file.version === version.value && file.saved === saved.value)) return;
    take(file);
    failure.value = ""; // It was about a file that has been replaced.
  }, [useStored("workflows")]);

  function save(next: WorkflowStep[]) {
    [steps.value, order.value] = [next, []];
    unsaved.current++;
    void inTurn(async () => {
      try {
        stamp(await kernel.call("save_workflow", { name, graph: { steps: next }, expect: version.value }));
      } catch (error) {
        await load();
        throw error;
      } finally {
        unsaved.current--;
      }
    });
  }
  const edit = (id: string, changes: (step: WorkflowStep) => Partial<WorkflowStep>) =>
    save((steps.value ?? []).map((step) => (step.id === id ? { ...step, ...changes(step) } : step)));
  const link = (first: string, then: string, connected: boolean) =>
    edit(then, ({ after }) => ({ after: [...after.filter((id) => id !== first), ...(connected ? [first] : [])] }));

  function add(operation: string) {
    const all = steps.value ?? [];
    let id = operation;
    for (let number = 2; all.some((step) => step.id === id); number++) id = `${operation}-${number}`;
    save([
      ...all,
      { id, operation, arguments: {}, after: all.filter((step) => step.id === selected.value).map((step) => step.id) },
    ]);
    selected.value = id;
  }

  function choose() {
    const names = new Set([...COMMON, ...kinds.map((kind) => kind.name)]);
    const commands = [...names].map((operation) => ({ title: titled(operation), run: () => add(operation) }));
    studio.dialog.value = <Palette title={text.addStep} hint={text.findStep} commands={commands} />;
  }

  function attempt(work: () => Promise<unknown>) {
    order.value = [];
    void inTurn(work);
  }

  const all = steps.value;
  const step = all?.find(({ id }) => id === selected.value);
  const failed = run?.steps.find(({ error }) => error);
  const problem =
    unreadable?.message ||
    failure.value ||
    (failed && failed.id !== step?.id && `${titled(failed.id)}: ${failed.error}`);
  const done = run?.steps.filter(({ status }) => status === "done").length ?? 0;
  return (
    <>
      <div class="row flow-tools">
        <Button icon={Plus} disabled={!all || !kinds.length} onClick={choose}>
          {text.addStep}
        </Button>
        <span class="grow" />
        <Button
          icon={ListOrdered}
          disabled={!all?.length}
          onClick={() => attempt(async () => (order.value = await kernel.call("dry_run", { workflow: name })))}
        >
          {text.dryRun}
        </Button>
        {latest?.name === name && !latest.finished ? (
          <Button icon={CircleStop} onClick={() => studio.act("cancel_workflow", {})}>
            {text.cancel}
          </Button>
        ) : (
          <Button
            icon={Play}
            look="primary"
            disabled={!all?.length}
            onClick={() => attempt(() => kernel.call("run_workflow", { name }).then(load))}
          >
            {text.run}
          </Button>
        )}
      </div>
      <Failure of={problem} />
      {(order.value.length > 0 || run) && (
        <p class="muted flow-note" role="status">
          {order.value.length
            ? fill(text.order, { steps: order.value.map(titled).join(" → ") })
            : fill(text.progress, { done, count: run?.steps.length ?? 0 })}
        </p>
      )}
      {all?.length === 0 && <Empty icon={Workflow} title={text.noSteps} hint={text.noStepsHint} />}
      {all && all.length > 0 && <Graph steps={all} progress={run?.steps ?? []} selected={selected} link={link} />}
      {all && step && (
        <StepEditor
          key={step.id}
          {...{ step, link }}
          steps={all}
          kind={kinds.find((kind) => kind.name === step.operation)}
          progress={run?.steps.find(({ id }) => id === step.id)}
          change={(given) => edit(step.id, () => ({ arguments: given }))}
          remove={() => attempt(() => kernel.call("remove_step", { name, step: step.id }).then(take))}
        />
      )}
    </>
  );
}
