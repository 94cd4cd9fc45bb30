/** `fromEnd` keeps the last line in view as more arrive. */
export function Log({ label, fromEnd, children }: { label: string; fromEnd?: boolean; children: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class={`app-log ${fromEnd ? "app-from-end" : ""}`} aria-label={label} tabIndex={0}>
      <pre>{children}</pre>
    </section>
  );
}
