import type { CallArgs, CallResult, FrameCalls, FrameNotes, Hello, ToFrame } from "../protocol/frame";
import { inStudio, page } from "./page";

// A private port keeps these messages away from the mockup's own `message` listeners.
const { port1: port, port2 } = new MessageChannel();
const handlers = new Map<string, (args: never) => unknown>();

if (inStudio) parent.postMessage({ designStudio: page } satisfies Hello, "*", [port2]);

port.onmessage = async ({ data }: MessageEvent<ToFrame>) => {
  let result: unknown;
  try {
    result = await handlers.get(data.name)?.(data.args as never);
  } finally {
    port.postMessage({ id: data.id, result });
  }
};

export function handle<K extends keyof FrameCalls>(
  name: K,
  handler: (args: CallArgs<K>) => CallResult<K> | Promise<CallResult<K>>,
): void {
  handlers.set(name, handler);
}

export function note<K extends keyof FrameNotes>(name: K, payload: FrameNotes[K]): void {
  if (inStudio) port.postMessage({ note: name, payload });
}
