import { useSignal } from "@preact/signals";
import { Eye, Sparkles } from "lucide";
import type { Review } from "../../../protocol/generated";
import { Button, Empty, Failure, fill, useLoaded, useStudio } from "../../shared";
import { dateAndTime } from "../../ui/formats";
import { text } from "./findings.text";

interface Props {
  ask(request: string): unknown;
}

function Entry({ review, ask }: Props & { review: Review }) {
  const { verdict, reason, route, model, page, viewport, request, verification } = review;
  const editable = useStudio().editable.value;

  return (
    <li class="stack checks-review">
      <div class="row">
        <strong class={`notice ${verdict === "GOOD" ? "success" : "error"}`}>{verdict}</strong>
        <span class="muted clip">{dateAndTime(review.time * 1000)}</span>
      </div>
      <p>{reason}</p>
      <p class="muted">
        {[verification && text.verification, page, viewport, fill(text[route], { model })].filter(Boolean).join(" · ")}
      </p>
      <details class="muted">
        <summary>{text.request}</summary>
        {request}
      </details>
      {verdict === "POOR" && (
        <Button
          icon={Sparkles}
          disabled={!editable}
          onClick={() => ask(`${fill(text.addressRequest, { page })}\n${reason}`)}
        >
          {text.address}
        </Button>
      )}
    </li>
  );
}

export function Reviews({ ask }: Props) {
  const studio = useStudio();
  const { kernel, view } = studio;
  const [request, busy, failure] = [useSignal(""), useSignal<AbortController | null>(null), useSignal("")];
  const reviews = useLoaded(() => kernel.call("reviews", {}), [kernel.latest("reviewed").value]);
  const vision = useLoaded(() => kernel.call("vision", {}), [kernel.latest("chat").value]).value;
  const error = failure.value || reviews.error?.message;

  async function review(event: Event) {
    event.preventDefault();
    const stop = new AbortController();
    [busy.value, failure.value] = [stop, ""];
    const { page, revision } = view.value ?? {};
    await kernel
      .call("review", { request: request.value.trim() || null, page: page?.id, revision }, stop.signal)
      .catch((error) => stop.signal.aborted || (failure.value = error.message));
    busy.value = null;
  }

  return (
    <>
      <form class="stack checks-note" onSubmit={review}>
        <label class="stack checks-label">
          <span class="muted">{text.against}</span>
          <input
            placeholder={text.againstHint}
            value={request.value}
            onInput={(event) => (request.value = event.currentTarget.value)}
          />
        </label>
        <div class="row">
          <Button class="grow" type="submit" icon={Eye} busy={Boolean(busy.value)} disabled={!vision?.route}>
            {text.reviewNow}
          </Button>
          {busy.value && <Button onClick={() => busy.value?.abort()}>{text.cancel}</Button>}
        </div>
        {vision?.problem && <p class="notice warning">{vision.problem}</p>}
        {vision?.problem && studio.may("settings") && (
          <Button onClick={() => studio.show("settings")}>{text.settings}</Button>
        )}
        <Failure of={error} />
      </form>
      {reviews.value?.length === 0 && <Empty icon={Eye} title={text.noReviews} hint={text.noReviewsHint} />}
      {!!reviews.value?.length && (
        <ol class="scroll checks-list" aria-label={text.history}>
          {reviews.value.map((item) => (
            <Entry key={item.time} review={item} ask={ask} />
          ))}
        </ol>
      )}
    </>
  );
}
