import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";

/** Runs calls one after another, so that each save starts from the version the last one made, and keeps any failure. */
export function useSaving() {
  const failure = useSignal("");
  const last = useRef<Promise<unknown>>(Promise.resolve());
  function inTurn(work: () => Promise<unknown>): Promise<unknown> {
    last.current = last.current.then(work).then(
      () => (failure.value = ""),
      (error: Error) => (failure.value = error.message),
    );
    return last.current;
  }
  return { failure, inTurn };
}
