import { useSignal } from "@preact/signals";
import { Sparkles } from "lucide";
import type { DesignInfo } from "../../../protocol/generated";
import { Button, Composer, Failure, fill, services, useLoaded, useStudio } from "../../shared";
import { text } from "./text";

const LISTED_SKIPPED = 8;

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
  const { value: examples = [] } = useLoaded(() => kernel.call("examples", {}), []);

  async function open(making: Promise<DesignInfo>) {
    try {
      const { slug } = await making;
      await kernel.call("open", { slug });
      studio.dialog.value = null;
      const skipped = await kernel.call("skipped", {});
      const files = skipped.slice(0, LISTED_SKIPPED).join(", ") + (skipped.length > LISTED_SKIPPED ? ", …" : "");
      if (skipped.length) studio.toast({ text: fill(text.skipped, { files }) });
    } catch (error) {
      failure.value = (error as Error).message;
    }
  }

  async function describe(request: string) {
    const sent = await services.chat.submit(studio, { text: request, about: "new" });
    if (sent) studio.dialog.value = null;
    return sent;
  }

  return (
    <div class="stack start-options">
      <p class="muted">{text.startHint}</p>
      <Composer label={text.describe} placeholder={text.placeholder} value={typed} onSubmit={describe}>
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
      <h3>{text.examples}</h3>
      <div class="row wrapping">
        {examples.map(({ slug, title }) => (
          <Button key={slug} onClick={() => open(kernel.call("add_example", { name: slug }))}>
            {title}
          </Button>
        ))}
      </div>
      <h3>{text.other}</h3>
      <OneField label={text.name} action={text.blank} run={(title) => open(kernel.call("create_titled", { title }))} />
      {studio.may("adopt") && (
        <OneField label={text.source} action={text.adopt} run={(source) => open(kernel.call("adopt", { source }))} />
      )}
      <Failure of={failure.value} />
    </div>
  );
}
