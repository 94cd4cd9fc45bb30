import { RefreshCw } from "lucide";
import { Button, fill, useStudio } from "../../shared";
import { text } from "./variables.text";

/** After a restart: a button for each binding that a variable or a dropped file of its name can fill, or `only` one. */
export default function BindAgain({ only }: { only?: string }) {
  const studio = useStudio();
  const { variables = [], files = {} } = studio.kernel.latest("bindable").value ?? {};
  const items = studio.kernel.latest("bindings").value?.items ?? [];
  const buttons = items.flatMap(({ name, live }) => {
    const isFile = Object.hasOwn(files, name);
    if (live || name !== (only ?? name) || !(isFile || variables.some((item) => item.name === name))) return [];
    const bind = () => studio.act(isFile ? "bind_dropped_file" : "bind_variable", { name });
    return (
      <Button key={name} icon={RefreshCw} onClick={bind}>
        <span class="clip">
          {fill(isFile ? text.useFile : text.useVariable, { name: isFile ? (files[name] ?? "") : name })}
        </span>
      </Button>
    );
  });
  return buttons.length > 0 && <div class="row wrapping">{buttons}</div>;
}
