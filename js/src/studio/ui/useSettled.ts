import { useEffect, useState } from "preact/hooks";

const PAUSE_MS = 250;

/** A value that is being typed, once the typing pauses. */
export function useSettled(value: string): string {
  const [settled, settle] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => settle(value), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
