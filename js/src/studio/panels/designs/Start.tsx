import { useSignal } from "@preact/signals";
import { Sparkles } from "lucide";
import type { DesignInfo } from "../../../protocol/generated";
import { Button, Composer, Failure, kernelName, Slot, services, useLoaded, useStudio } from "../../shared";
import { chooseFiles } from "../../ui/files";
import { openCopy } from "./actions";
import { text } from "./text";

const FILE_KINDS = ".zip,.html,.htm,.csv,.tsv,.parquet";

function OneField({ label, action, run }: { label: string; action: string; run(value: string): Promise<void> }) {
  const value = useSignal("");
  const busy = useSignal(false);
  async function send(event: Event) {
    event.preventDefault();
    busy.value = true;
    await run(value.value.trim());
    busy.value = false;
  }
  return (
    <form class="row" onSubmit={send}>
      <input
        class="grow"
        aria-label={label}
        placeholder={label}
        onInput={(event) => (value.value = event.currentTarget.value)}
      />
      <Button type="submit" busy={busy.value} disabled={!value.value.trim()}>
        {action}
      </Button>
    </form>
  );
}

/** The ways to start a design: describe it, open an example, start blank, or bring in a site. */
export function Start() {
  const studio = useStudio();
  const { kernel } = studio;
  const typed = useSignal("");
  const failure = useSignal("");
  /** The share of a site that has been sent, while one is on its way. */
  const uploaded = useSignal<number | null>(null);
  const { value: examples = [] } = useLoaded(() => kernel.call("examples", {}), []);

  async function open(making: Promise<DesignInfo>) {
    try {
      failure.value = "";
      await openCopy(studio, (await making).slug);
      studio.dialog.value = null;
    } catch (error) {
      failure.value = (error as Error).message;
    }
  }

  async function bring(sources: (File | FileSystemEntry)[]) {
    if (!sources.length || uploaded.value !== null) return;
    uploaded.value = 0;
    const loading = studio.load(import("./site.lazy"));
    await open(loading.then(({ sendSite }) => sendSite(studio, sources, (share) => (uploaded.value = share))));
    uploaded.value = null;
  }

  /** Data files start a dashboard, and anything else is a site. */
  function take(files: File[], sources: (File | FileSystemEntry)[] = files) {
    if (files.every(services.data.isDataFile)) services.data.takeDataFiles(studio, files, true);
    else void bring(sources);
  }

  function drop(event: DragEvent) {
    const items = [...(event.dataTransfer?.items ?? [])].filter(({ kind }) => kind === "file");
    if (items.length) event.preventDefault();
    const entries = items.flatMap((item) => item.webkitGetAsEntry() ?? item.getAsFile() ?? []);
    take([...(event.dataTransfer?.files ?? [])], entries);
  }

  async function describe(request: string) {
    const sent = await services.chat.submit(studio, { text: request, about: "new" });
    if (sent) studio.dialog.value = null;
    return sent;
  }

  return (
    <div class="stack start-options own-drop" onDropCapture={drop}>
      <p class="muted">{text.startHint}</p>
      <Composer label={text.describe} placeholder={text.placeholder} value={typed} onSubmit={describe}>
        <services.data.Mentions value={typed} />
        <span class="grow" />
        <Button type="submit" look="primary" icon={Sparkles} disabled={!typed.value.trim()}>
          {text.go}
        </Button>
      </Composer>
      <div class="row wrapping">
        {[text.prompt1, text.prompt2, text.prompt3].map((prompt) => (
          <button key={prompt} type="button" class="suggestion" onClick={() => (typed.value = prompt)}>
            {prompt}
          </button>
        ))}
      </div>
      <services.data.DashboardOffer fresh />
      <h3>{text.examples}</h3>
      <div class="row wrapping">
        {examples.map(({ slug, title }) => (
          <Button key={slug} onClick={() => open(kernel.call("add_example", { name: slug }))}>
            {kernelName(title)}
          </Button>
        ))}
      </div>
      <Slot name="start-options" />
      <h3>{text.other}</h3>
      <OneField label={text.name} action={text.blank} run={(title) => open(kernel.call("create_titled", { title }))} />
      <div class="row wrapping site-drop">
        <span class="grow muted">{uploaded.value === null ? text.dropSite : text.sending}</span>
        {uploaded.value === null ? (
          <>
            <Button onClick={() => chooseFiles(take, FILE_KINDS)}>{text.chooseFile}</Button>
            <Button onClick={() => chooseFiles(bring, "folder")}>{text.chooseFolder}</Button>
          </>
        ) : (
          <progress aria-label={text.sending} value={uploaded.value} />
        )}
      </div>
      {studio.may("adopt") && (
        <OneField label={text.source} action={text.adopt} run={(source) => open(kernel.call("adopt", { source }))} />
      )}
      <Failure of={failure.value} />
    </div>
  );
}
