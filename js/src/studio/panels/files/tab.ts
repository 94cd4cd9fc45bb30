import { Compartment, type EditorState, type TransactionSpec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { type Signal, signal } from "@preact/signals";
import type { Opened } from "../../../protocol/generated";
import { fill, type Studio } from "../../shared";
import { codeState } from "./code";
import { text } from "./text";

export const readOnlyCompartment = new Compartment();

/** An open file. It keeps its text, cursor and undo history while it is out of sight. */
export class Tab {
  readonly path: string;
  /** The version that the text was edited from. */
  readonly file: Signal<Opened>;
  readonly unsaved = signal(false);
  /** What is on disk, after a save that could not be merged. A deleted file is null. */
  readonly conflict = signal<{ file: Opened | null } | null>(null);
  readonly previewing: Signal<boolean>;
  state: EditorState;
  view?: EditorView;
  private saving = Promise.resolve(true);

  constructor(
    private readonly studio: Studio,
    file: Opened,
  ) {
    this.path = file.path;
    this.file = signal(file);
    this.previewing = signal(/^(image|video)\/|markdown/.test(file.media_type));
    const follow = EditorView.updateListener.of(({ state, docChanged }) => {
      this.state = state;
      if (docChanged) this.compare();
    });
    this.state = codeState(file.path, file.text ?? "", [follow, readOnlyCompartment.of([])]);
  }

  get text(): string {
    return this.state.doc.toString();
  }

  dispatch(change: TransactionSpec): void {
    if (this.view) this.view.dispatch(change);
    else this.state = this.state.update(change).state;
  }

  /** Show another version. Only the part that differs is replaced, so the cursor stays. */
  take(file: Opened): void {
    const [old, next] = [this.text, file.text ?? ""];
    let [from, shared] = [0, 0];
    while (from < old.length && old[from] === next[from]) from++;
    while (shared < Math.min(old.length, next.length) - from && old.at(-1 - shared) === next.at(-1 - shared)) shared++;
    this.file.value = file;
    this.conflict.value = null;
    this.dispatch({ changes: { from, to: old.length - shared, insert: next.slice(from, next.length - shared) } });
    this.compare();
  }

  /** Follow the file on disk, unless there is unsaved text, which is merged when it is saved. */
  async refresh(): Promise<void> {
    if (this.unsaved.value) return;
    const file = await this.studio.kernel.call("open_file", { path: this.path });
    if (!this.unsaved.value && file.hash !== this.file.value.hash) this.take(file);
  }

  /** `over` is the hash of a version on disk that the person chose to replace. */
  save(over?: string): Promise<boolean> {
    this.saving = this.saving.then(() => !this.unsaved.value || this.write(over));
    return this.saving;
  }

  private async write(over: string | undefined): Promise<boolean> {
    const { path, text: sent } = this;
    const saved = await this.studio.act("save_file", { path, text: sent, base: over ?? this.file.value.hash });
    if (!saved) return false;
    this.conflict.value = saved.outcome === "conflict" ? saved : null;
    if (saved.outcome === "conflict" || !saved.file) return false;
    if (saved.file.text !== sent) this.studio.toast({ text: fill(text.merged, { path }) });
    // Text typed during a merge lacks the other change, so it keeps its old base and is merged again.
    if (this.text === sent) this.take(saved.file);
    else if (saved.file.text === sent) this.file.value = saved.file;
    this.compare();
    return true;
  }

  private compare(): void {
    const saved = this.file.value.text ?? "";
    this.unsaved.value = this.state.doc.length !== saved.length || this.text !== saved;
  }
}
