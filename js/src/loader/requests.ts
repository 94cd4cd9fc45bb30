// fetch and XMLHttpRequest for the design's files, which arrive byte for byte.
import { has, localPath, NativeURL, obtain, original, report, state, withFiles } from "./files";

const fileAt = (address: unknown) => localPath(address)?.replace(/(^|\/)$/, "$1index.html") ?? null;

function emulateFetch(): void {
  const nativeFetch = window.fetch;
  window.Request = new Proxy(Request, {
    construct: (Native, [input, init]) =>
      new Native(input instanceof Native ? input : new NativeURL(input, state.base), init),
  });
  window.fetch = async (input, init) => {
    const address = input instanceof Request ? input.url : input;
    const path = fileAt(address);
    if (path === null) return nativeFetch(input, init);
    await obtain(path);
    init?.signal?.throwIfAborted();
    const blob = original(path);
    const response = new Response(blob ?? "Not found", blob ? { statusText: "OK" } : { status: 404 });
    return Object.defineProperty(response, "url", { value: new NativeURL(address, state.base).href });
  };
}

function emulateXhr(): void {
  const { open, send } = XMLHttpRequest.prototype;
  const opened = new WeakMap<XMLHttpRequest, { path: string | null; later: boolean }>();
  XMLHttpRequest.prototype.open = function (
    this: XMLHttpRequest,
    method: string,
    address: unknown,
    ...rest: unknown[]
  ) {
    const path = fileAt(address);
    opened.set(this, { path, later: rest[0] !== false });
    Reflect.deleteProperty(this, "status");
    Reflect.apply(open, this, [method, path === null ? address : "data:,", ...rest]);
  };
  XMLHttpRequest.prototype.send = function (body) {
    const { path = null, later = true } = opened.get(this) ?? {};
    if (path === null) return send.call(this, body);
    if (!later && !has(path)) return report("unsupported", `A synchronous request for ${path} cannot be answered.`);
    withFiles([path], () => {
      if (this.readyState !== this.OPENED || opened.get(this)?.path !== path) return;
      const blob = original(path);
      if (!blob) Object.defineProperty(this, "status", { value: 404, configurable: true });
      const address = NativeURL.createObjectURL(blob ?? new Blob(["Not found"]));
      open.call(this, "GET", address, later);
      send.call(this);
      NativeURL.revokeObjectURL(address);
    });
  };
}

export function emulateRequests(): void {
  emulateFetch();
  emulateXhr();
  window.Worker = new Proxy(Worker, {
    construct(Native, [address, options]) {
      if (localPath(address) !== null) report("unsupported", `A worker cannot start from ${localPath(address)}.`);
      return new Native(address, options);
    },
  });
}
