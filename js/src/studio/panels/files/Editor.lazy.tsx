import "./editor.css";
import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { Circle, Eye, MousePointerClick, X } from "lucide";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { Button, Dialog, fill, IconButton, KernelError, type Studio, useStudio } from "../../shared";
import { text as dialogText } from "../../ui/text";
import { Preview } from "./Previews";
import type { OpenTabs } from "./state";
import { readOnlyCompartment, Tab } from "./tab";
import { text } from "./text";

interface Props {
  openTabs: OpenTabs;
  reveal(place: { file: string; hash: string; source: number; below: number[] }): Promise<boolean>;
}

function Code({ tab, wanted }: { tab: Tab; wanted: OpenTabs["wanted"]["value"] }) {
  const studio = useStudio();
  const holder = useRef<HTMLDivElement>(null);
  const editable = studio.filesEditable.value;
  useLayoutEffect(() => {
    const view = new EditorView({ state: tab.state, parent: holder.current as HTMLElement, root: studio.root });
    tab.view = view;
    return () => {
      tab.view = undefined;
      view.destroy();
    };
  }, []);
  useLayoutEffect(
    () => tab.dispatch({ effects: readOnlyCompartment.reconfigure(EditorState.readOnly.of(!editable)) }),
    [editable],
  );
  useLayoutEffect(() => {
    const line = wanted?.line && tab.state.doc.line(Math.min(wanted.line, tab.state.doc.lines));
    const anchor = line ? line.to - line.text.trimStart().length : tab.state.selection.main.head;
    if (wanted) wanted.line = undefined;
    tab.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    tab.view?.focus();
  }, [wanted]);
  return <div ref={holder} class="file-code" />;
}

function Conflict({ tab, close }: { tab: Tab; close(): void }) {
  const conflict = tab.conflict.value;
  if (!conflict) return null;
  const { file } = conflict;
  return (
    <div class="notice warning file-conflict" role="alert">
      <div class="row">
        <span class="grow">{file ? text.conflict : text.deleted}</span>
        <Button onClick={() => (file ? tab.take(file) : close())}>{file ? text.takeTheirs : text.discard}</Button>
        <Button onClick={() => tab.save(file?.hash ?? "")}>{text.keepMine}</Button>
      </div>
      {file?.text && (
        <details>
          <summary>{text.onDisk}</summary>
          <textarea readOnly aria-label={text.onDisk} rows={8} value={file.text} />
        </details>
      )}
    </div>
  );
}

/** Give a tab to the unsaved text that an earlier Studio left. */
function openDrafts(studio: Studio, { tabs, drafts }: OpenTabs): void {
  const left = [...drafts.values()].filter(({ file }) => !tabs.value.some(({ path }) => path === file.path));
  if (left.length) tabs.value = [...tabs.value, ...left.map(({ file }) => new Tab(studio, file, drafts))];
}

export async function saveAll(studio: Studio, openTabs: OpenTabs): Promise<void> {
  openDrafts(studio, openTabs);
  for (const tab of openTabs.tabs.value) await tab.save();
}

export default function Editor({ openTabs, reveal }: Props) {
  const studio = useStudio();
  const [tabs, wanted] = [openTabs.tabs.value, openTabs.wanted.value];
  const tab = tabs.find(({ path }) => path === wanted?.path);
  if (tab && wanted?.line) tab.previewing.value = false;

  function drop(path: string) {
    if (openTabs.tabs.value.some((other) => other.path === path && other.unsaved.value)) openTabs.drafts.delete(path);
    openTabs.tabs.value = openTabs.tabs.value.filter((other) => other.path !== path);
    const last = openTabs.tabs.value.at(-1);
    if (openTabs.wanted.value?.path === path) openTabs.wanted.value = last ? { path: last.path } : null;
  }

  useEffect(() => {
    openDrafts(studio, openTabs);
    if (!wanted) {
      studio.stage.value = null;
    } else if (!openTabs.tabs.value.some(({ path }) => path === wanted.path)) {
      void studio.act("open_file", { path: wanted.path }).then((file) => {
        if (!file) drop(wanted.path);
        else if (!openTabs.tabs.value.some(({ path }) => path === file.path)) {
          openTabs.tabs.value = [...openTabs.tabs.value, new Tab(studio, file, openTabs.drafts)];
        }
      });
    }
  }, [wanted]);

  useEffect(() => {
    tab?.refresh().catch((error) => {
      if (error instanceof KernelError && error.name === "NotFoundError") drop(tab.path);
      studio.fail(error);
    });
  }, [tab, studio.kernel.latest("pending").value]);

  function close(closing: Tab) {
    if (!closing.unsaved.value) return drop(closing.path);
    const finish = async (save: boolean) => {
      studio.dialog.value = null;
      if (!save || (await closing.save())) drop(closing.path);
      else openTabs.wanted.value = { path: closing.path };
    };
    studio.dialog.value = (
      <Dialog title={text.discardTitle}>
        <p>{fill(text.discardHint, { path: closing.path })}</p>
        <div class="row">
          <Button onClick={() => finish(false)}>{text.discard}</Button>
          <span class="grow" />
          <Button onClick={() => (studio.dialog.value = null)}>{dialogText.cancel}</Button>
          <Button look="primary" onClick={() => finish(true)}>
            {text.save}
          </Button>
        </div>
      </Dialog>
    );
  }

  async function showElement() {
    if (!tab || !(await tab.save())) return;
    const cursor = tab.state.selection.main.head;
    const line = tab.state.doc.lineAt(cursor);
    const column = [...line.text.slice(0, cursor - line.from)].length;
    const { path, hash } = tab.file.value;
    const found = await studio.act("element_at_cursor", { path, hash, line: line.number, column });
    if (found && !(await reveal({ ...found, below: [] }))) studio.toast({ text: text.hidden });
  }

  function keyDown(event: KeyboardEvent) {
    const run = (event.ctrlKey || event.metaKey) && { s: () => tab?.save(), Enter: showElement }[event.key];
    if (!run) return;
    event.preventDefault();
    event.stopPropagation();
    void run();
  }

  const file = tab?.file.value;
  const editing = tab && file?.text !== null && !tab.previewing.value;
  return (
    <section
      class="file-editor"
      aria-label={text.editor}
      onKeyDownCapture={keyDown}
      // In the editor, Escape then Tab is the way out, and must not close it.
      onKeyDown={(event) => event.key === "Escape" && editing && event.stopPropagation()}
    >
      <div class="row file-bar">
        <fieldset class="grow file-tabs" aria-label={text.tabs}>
          {tabs.map((item) => (
            <div key={item.path} class={item === tab ? "current" : undefined}>
              <button
                type="button"
                title={item.path}
                aria-current={item === tab}
                onClick={() => (openTabs.wanted.value = { path: item.path })}
              >
                {item.path.split("/").at(-1)}
              </button>
              <IconButton
                icon={item.unsaved.value ? Circle : X}
                class={item.unsaved.value ? "unsaved" : ""}
                label={fill(text.closeTab, { path: item.path })}
                onClick={() => close(item)}
              />
            </div>
          ))}
        </fieldset>
        {tab && file?.text !== null && /svg|markdown/.test(file?.media_type ?? "") && (
          <Button
            look="plain"
            icon={Eye}
            aria-pressed={tab.previewing.value}
            onClick={() => (tab.previewing.value = !tab.previewing.value)}
          >
            {text.preview}
          </Button>
        )}
        {editing && /html|css/.test(file?.media_type ?? "") && (
          <Button look="plain" icon={MousePointerClick} title={text.showElementHint} onClick={showElement}>
            {text.showElement}
          </Button>
        )}
        <Button disabled={!tab?.unsaved.value} onClick={() => tab?.save()}>
          {text.save}
        </Button>
        <IconButton icon={X} label={text.back} onClick={() => (studio.stage.value = null)} />
      </div>
      {tab && <Conflict tab={tab} close={() => drop(tab.path)} />}
      {tab && (editing ? <Code key={tab.path} tab={tab} wanted={wanted} /> : <Preview key={tab.path} tab={tab} />)}
    </section>
  );
}
