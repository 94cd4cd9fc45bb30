/**
 * Keeps every control under `root` from acting twice. The later clicks of a double click reach no control, not even
 * one that the first click has moved under the pointer, and neither does an Enter key that is held down on a button.
 */
export function ignoreRepeats(root: ShadowRoot): () => void {
  function drop(event: Event) {
    const repeated =
      event instanceof KeyboardEvent
        ? event.repeat && event.key === "Enter" && event.target instanceof HTMLButtonElement
        : (event as MouseEvent).detail > 1;
    if (!repeated) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  const stopping = new AbortController();
  for (const type of ["click", "keydown"])
    root.addEventListener(type, drop, { capture: true, signal: stopping.signal });
  return () => stopping.abort();
}
