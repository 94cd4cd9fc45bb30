/** One thumbnail is rendered at a time, so that a long list never holds up a capture that somebody awaits. */
let queue: Promise<unknown> = Promise.resolve();

export function queueThumbnail(load: () => Promise<void>): void {
  queue = queue.then(load);
}
