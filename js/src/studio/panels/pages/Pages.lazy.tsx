import "./pages.css";
import {
  ArrowDown,
  ArrowUp,
  Columns2,
  Ellipsis,
  House,
  LayoutGrid,
  MonitorSmartphone,
  Pencil,
  Plus,
  Sparkles,
  Trash2,
} from "lucide";
import type { Page } from "../../../protocol/generated";
import { Button, fill, IconButton, Menu, MenuItem, services, useStudio } from "../../shared";
import { ask, undoable } from "../../ui/ask";
import type { Stage } from ".";
import { Alternatives } from "./Alternatives";
import { text as names } from "./entry.text";
import { text } from "./text";

const LISTED_LINKING = 8;
const PAGE_DRAG = "application/x-design-studio-page";

function PageRow({ page: { id: page, name, path }, index, count }: { page: Page; index: number; count: number }) {
  const studio = useStudio();
  const move = (position: number, moved = page) => studio.act("update_page", { page: moved, position });
  const askName = () =>
    ask(studio, {
      title: text.rename,
      label: names.name,
      value: name,
      action: names.save,
      run: (typed) => studio.kernel.call("update_page", { page, name: typed }),
    });
  async function remove() {
    const run = async () => {
      await studio.kernel.call("delete_page", { page });
      undoable(studio, fill(text.removed, { name: name || page }));
    };
    const linking = await studio.act("pages_linking_to", { page });
    if (!linking) return;
    if (!linking.length) return run().catch((error) => studio.fail(error));
    const pages =
      linking
        .slice(0, LISTED_LINKING)
        .map((other) => other.name)
        .join(", ") + (linking.length > LISTED_LINKING ? ", …" : "");
    const children = <p>{fill(text.linkedFrom, { pages })}</p>;
    await ask(studio, { title: fill(text.confirmRemove, { name: name || page }), action: text.remove, children, run });
  }
  function show() {
    studio.stage.value = null;
    studio.showPage(page);
  }
  return (
    <li
      class="row pages-row"
      draggable={studio.editable.value}
      onDragStart={(event) => event.dataTransfer?.setData(PAGE_DRAG, page)}
      onDragOver={(event) => event.dataTransfer?.types.includes(PAGE_DRAG) && event.preventDefault()}
      onDrop={({ dataTransfer }) => dataTransfer?.getData(PAGE_DRAG) && move(index, dataTransfer.getData(PAGE_DRAG))}
    >
      <button type="button" class="grow" aria-current={studio.view.value?.page?.id === page} onClick={show}>
        <span class="clip">{name || page}</span>
        <span class="muted clip">{path}</span>
      </button>
      {studio.editable.value && (
        <Menu label={fill(text.actions, { name: name || page })} icon={Ellipsis}>
          <MenuItem icon={Pencil} onClick={askName}>
            {text.rename}
          </MenuItem>
          <MenuItem icon={ArrowUp} disabled={index === 0} onClick={() => move(index - 1)}>
            {text.up}
          </MenuItem>
          <MenuItem icon={ArrowDown} disabled={index === count - 1} onClick={() => move(index + 1)}>
            {text.down}
          </MenuItem>
          <MenuItem icon={House} onClick={() => studio.act("update_page", { page, default: true })}>
            {text.first}
          </MenuItem>
          <MenuItem icon={Trash2} disabled={count === 1} onClick={remove}>
            {text.remove}
          </MenuItem>
        </Menu>
      )}
    </li>
  );
}

export default function Pages({ stage, suggest }: { stage(name: Stage): void; suggest(request: string): void }) {
  const studio = useStudio();
  const { pages = [], revision } = studio.view.value ?? {};
  return (
    <div class="scroll pages-panel">
      <div class="row pages-heading">
        <h3 class="grow">{text.pages}</h3>
        <IconButton icon={LayoutGrid} label={names.allPages} onClick={() => stage("board")} />
        <IconButton icon={MonitorSmartphone} label={names.allSizes} onClick={() => stage("sizes")} />
        <IconButton
          icon={Plus}
          label={names.newPage}
          disabled={!studio.editable.value}
          onClick={() => services.designs.newPage(studio)}
        />
      </div>
      <ul>
        {pages.map((page, index) => (
          <PageRow key={page.id} page={page} index={index} count={pages.length} />
        ))}
      </ul>
      <div class="row pages-heading">
        <h3 class="grow">{text.alternatives}</h3>
        <IconButton icon={LayoutGrid} label={names.allAlternatives} onClick={() => stage("directions")} />
        <IconButton icon={Columns2} label={names.compare} onClick={() => stage("compare")} />
        <IconButton
          icon={Plus}
          label={revision ? names.forkRevision : names.fork}
          onClick={() => services.designs.fork(studio)}
        />
      </div>
      <Alternatives />
      <Button look="plain" icon={Sparkles} onClick={() => suggest(text.askPrompt)}>
        {text.ask}
      </Button>
    </div>
  );
}
