import { useSignal } from "@preact/signals";
import { SearchX } from "lucide";
import { Dialog, Empty, Failure, Search, useLoaded, useStudio } from "../../shared";
import { useSettled } from "../../ui/useSettled";
import { text } from "./pickers.text";

export function IconPicker({ title, choose }: { title: string; choose(name: string): void }) {
  const studio = useStudio();
  const typed = useSignal("");
  const query = useSettled(typed.value);
  const { value: icons, error } = useLoaded(() => studio.kernel.call("icon_previews", { query }), [query]);
  return (
    <Dialog title={title}>
      <div class="stack picker-dialog">
        <Search label={text.searchIcons} value={typed} />
        <Failure of={error} />
        <div class="choices icon-choices">
          {icons?.map(({ name, svg }) => (
            <button
              key={name}
              type="button"
              title={name}
              onClick={() => {
                studio.dialog.value = null;
                choose(name);
              }}
            >
              {/* The markup is Lucide's own, from the package. */}
              <span dangerouslySetInnerHTML={{ __html: svg }} />
              <span class="muted clip">{name}</span>
            </button>
          ))}
          {icons?.length === 0 && <Empty icon={SearchX} title={text.noIcon} hint={text.noIconHint} />}
        </div>
      </div>
    </Dialog>
  );
}
