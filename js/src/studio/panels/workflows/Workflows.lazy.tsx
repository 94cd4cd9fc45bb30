import "./workflows.css";
import { useSignal } from "@preact/signals";
import { Plus, Trash2, Workflow } from "lucide";
import { Button, Empty, fill, IconButton, useLoaded, useStored, useStudio } from "../../shared";
import { ask } from "../../ui/ask";
import { Flow } from "./Flow";
import { text } from "./text";

const EXAMPLE = [
  { id: "fork", operation: "fork", arguments: { title: "Light {run}" } },
  { id: "fork-2", operation: "fork", arguments: { title: "Dark {run}" } },
  { id: "apply_style", operation: "apply_style", arguments: { style: "swiss" }, after: ["fork"] },
  { id: "apply_style-2", operation: "apply_style", arguments: { style: "swiss", mode: "dark" }, after: ["fork-2"] },
  { id: "check", operation: "check", after: ["apply_style", "apply_style-2"] },
  { id: "export_design", operation: "export_design", arguments: { path: "exports/{design}.html" }, after: ["check"] },
];

export default function Workflows() {
  const studio = useStudio();
  const { kernel } = studio;
  const [chosen, changes] = [useSignal(kernel.latest("workflow").peek()?.name ?? ""), useSignal(0)];
  const { value: names, error } = useLoaded(
    () => kernel.call("workflows", {}),
    [changes.value, useStored("workflows")],
  );

  async function create(name: string, steps: object[] = []) {
    await kernel.call("save_workflow", { name, graph: { steps }, expect: "" });
    chosen.value = name;
    changes.value++;
  }
  const askName = () => ask(studio, { title: text.create, label: text.name, action: text.createAction, run: create });

  if (error) throw error;
  if (!names) return null;
  const name = names.includes(chosen.value) ? chosen.value : names[0];
  if (!name) {
    return (
      <Empty icon={Workflow} title={text.empty} hint={text.emptyHint}>
        <div class="row">
          <Button icon={Plus} onClick={askName}>
            {text.create}
          </Button>
          <Button onClick={() => create(text.exampleName, EXAMPLE).catch((refusal) => studio.fail(refusal))}>
            {text.example}
          </Button>
        </div>
      </Empty>
    );
  }
  const remove = () =>
    ask(studio, {
      title: fill(text.removeAsk, { name }),
      action: text.delete,
      run: () => kernel.call("delete_workflow", { name }).then(() => changes.value++),
    });
  return (
    <>
      <div class="row flow-tools">
        <select
          class="grow"
          aria-label={text.workflow}
          value={name}
          onChange={(event) => (chosen.value = event.currentTarget.value)}
        >
          {names.map((each) => (
            <option key={each} value={each}>
              {each}
            </option>
          ))}
        </select>
        <IconButton icon={Plus} label={text.create} onClick={askName} />
        <IconButton icon={Trash2} label={text.remove} onClick={remove} />
      </div>
      <Flow key={name} name={name} />
    </>
  );
}
