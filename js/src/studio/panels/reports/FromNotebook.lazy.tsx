import { useSignal } from "@preact/signals";
import { Button, Failure, useLoaded, useStudio } from "../../shared";
import { NotebookSelect } from "./NotebookSelect";
import { text } from "./notebooks.text";

export default function FromNotebook() {
  const studio = useStudio();
  const { kernel } = studio;
  const { value: paths, error } = useLoaded(() => kernel.call("notebooks", {}), []);
  const [picked, failure] = [useSignal(""), useSignal("")];
  const notebook = picked.value || paths?.[0];

  async function make(path: string, slides: boolean) {
    try {
      failure.value = "";
      const { slug } = await kernel.call("adopt_notebook", { notebook: path, slides });
      await kernel.call("open", { slug });
      const notes = await kernel.call("skipped", {});
      const said = kernel.latest("notebook").value?.status?.notes ?? [];
      const unsaid = notes.filter((note) => !said.includes(note));
      if (unsaid.length) studio.toast({ text: unsaid.join(" ") });
      studio.dialog.value = null;
    } catch (thrown) {
      failure.value = (thrown as Error).message;
    }
  }

  return (
    <>
      <h3>{text.from}</h3>
      {paths && notebook ? (
        <div class="row">
          <NotebookSelect paths={paths} chosen={notebook} onChoose={(path) => (picked.value = path)} />
          <Button onClick={() => make(notebook, false)}>{text.report}</Button>
          <Button onClick={() => make(notebook, true)}>{text.slides}</Button>
        </div>
      ) : (
        paths && <p class="muted">{text.none}</p>
      )}
      <Failure of={failure.value || error} />
    </>
  );
}
