// The part of ipywidgets' protocol that a design's widget uses: custom messages, and traits that are plain JSON.
import type { Model } from "../protocol/kernel";
import { Listeners } from "../protocol/listeners";
import type { KernelSocket } from "./socket";

export function widgetModel(socket: KernelSocket): Model {
  const listeners = new Listeners<Record<string, unknown>>();
  const traits = new Map<string, unknown>();
  let unsaved: Record<string, unknown> = {};

  function change(name: string, value: unknown): void {
    traits.set(name, value);
    listeners.emit(`change:${name}`, value);
  }

  socket.onData = ({ method, content, state = {} }) => {
    if (method === "custom") listeners.emit("msg:custom", content);
    if (method === "update") for (const [name, value] of Object.entries(state)) change(name, value);
  };
  // Python may have set a trait while the connection was down.
  socket.connectionStatusChanged.connect(() => {
    if (socket.connectionStatus === "connected") socket.send({ method: "request_state" });
  });
  return {
    widget_manager: { kernel: socket },
    send: (content) => socket.send({ method: "custom", content }),
    on: (name, listener) => void listeners.on(name, listener as (message: unknown) => void),
    get: (name) => traits.get(name),
    set(name, value) {
      unsaved[name] = value;
      change(name, value);
    },
    save_changes() {
      socket.send({ method: "update", state: unsaved });
      unsaved = {};
    },
  };
}
