import { useEffect, useState } from "preact/hooks";

const PAUSE_MS = 250;

/** A value that is being typed, once the typing pauses. */
export function useSettled(value: string, first = value, pause = PAUSE_MS): string {
  const [settled, settle] = useState(first);
  useEffect(() => {
    const timer = setTimeout(() => settle(value), pause);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
