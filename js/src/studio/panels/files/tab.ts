import { Compartment, type EditorState, Transaction, type TransactionSpec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { type Signal, signal } from "@preact/signals";
import type { Opened } from "../../../protocol/generated";
import { fill, type Studio } from "../../shared";
import { codeState } from "./code";
import { queryErrors } from "./sql";
import type { Draft } from "./state";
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
    private readonly drafts: Map<string, Draft>,
  ) {
    this.path = file.path;
    this.file = signal(file);
    this.previewing = signal(/^(image|video)\/|markdown/.test(file.media_type));
    const follow = EditorView.updateListener.of(({ state, docChanged }) => {
      this.state = state;
      if (docChanged) this.compare();
    });
    this.state = codeState(file.path, file.text ?? "", [
      follow,
      readOnlyCompartment.of([]),
      queryErrors(studio, file.path),
    ]);
    const draft = drafts.get(file.path);
    if (draft?.file !== file) return;
    this.dispatch({ changes: this.narrowed(0, this.state.doc.length, draft.text.toString()) });
    this.previewing.value = false;
    this.compare();
  }

  get text(): string {
    return this.state.doc.toString();
  }

  dispatch(change: TransactionSpec): void {
    if (this.view) this.view.dispatch(change);
    else this.state = this.state.update(change).state;
  }

  /** Show another version. Its `edits` are someone else's, so undo passes over them and takes back the person's own. */
  take(file: Opened): void {
    const { doc } = this.state;
    const startOf = (line: number) => (line < doc.lines ? doc.line(line + 1).from : doc.length);
    const changes =
      file.edits?.map((edit) => this.narrowed(startOf(edit.start), startOf(edit.end), edit.text)) ??
      this.narrowed(0, doc.length, file.text ?? "");
    this.file.value = file;
    this.conflict.value = null;
    this.dispatch({ changes, annotations: Transaction.addToHistory.of(!file.edits) });
    this.compare();
  }

  /** A replacement of only the part that differs, so that the cursor stays. */
  private narrowed(from: number, to: number, next: string) {
    const old = this.state.sliceDoc(from, to);
    let [lead, trail] = [0, 0];
    while (lead < old.length && old[lead] === next[lead]) lead++;
    while (trail < Math.min(old.length, next.length) - lead && old.at(-1 - trail) === next.at(-1 - trail)) trail++;
    return { from: from + lead, to: to - trail, insert: next.slice(lead, next.length - trail) };
  }

  /** Follow the file on disk, unless there is unsaved text, which is merged when it is saved. */
  async refresh(): Promise<void> {
    if (this.unsaved.value) return;
    const since = this.file.value.hash;
    const file = await this.studio.kernel.call("open_file", { path: this.path, since });
    if (!this.unsaved.value && this.file.value.hash === since && file.hash !== since) this.take(file);
  }

  /** `over` is the hash of a version on disk whose conflicting lines the person chose to replace. */
  save(over?: string): Promise<boolean> {
    this.saving = this.saving.then(() => !this.unsaved.value || this.write(over));
    return this.saving;
  }

  private async write(over: string | undefined): Promise<boolean> {
    const { path, text: sent } = this;
    const saved = await this.studio.act("save_file", { path, text: sent, base: this.file.value.hash, over });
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
    const unsaved = this.state.doc.length !== saved.length || this.text !== saved;
    if (unsaved) this.drafts.set(this.path, { file: this.file.value, text: this.state.doc });
    else if (this.unsaved.value) this.drafts.delete(this.path);
    this.unsaved.value = unsaved;
  }
}
