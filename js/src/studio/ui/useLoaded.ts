import { useEffect, useState } from "preact/hooks";

/** Load something, and again when `inputs` change. The last value stays until the next arrives. */
export function useLoaded<Value>(load: () => Promise<Value>, inputs: unknown[]): { value?: Value; error?: Error } {
  const [state, setState] = useState<{ value?: Value; error?: Error }>({});
  useEffect(() => {
    let current = true;
    load().then(
      (value) => current && setState({ value }),
      (error) => current && setState({ error }),
    );
    return () => {
      current = false;
    };
  }, inputs);
  return state;
}
