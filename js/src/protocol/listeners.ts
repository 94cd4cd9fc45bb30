/** Listeners by name, typed by a map from each name to its payload. */
export class Listeners<Payloads> {
  private readonly byName = new Map<keyof Payloads, Set<(payload: never) => void>>();

  on<K extends keyof Payloads>(name: K, listener: (payload: Payloads[K]) => void): () => void {
    const set = this.byName.get(name) ?? new Set();
    this.byName.set(name, set.add(listener));
    return () => void set.delete(listener);
  }

  emit<K extends keyof Payloads>(name: K, payload: Payloads[K]): void {
    for (const listener of [...(this.byName.get(name) ?? [])]) {
      try {
        listener(payload as never);
      } catch (error) {
        reportError(error);
      }
    }
  }
}
