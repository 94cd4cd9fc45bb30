import { SEALED_POLICY } from "../../protocol/data";
import { CARRIED_PREFIX, type CarriedState, type Hello } from "../../protocol/frame";
import { HOOK } from "../../protocol/pack";
import { text } from "../shell/text";
import { sealedAddress } from "./addresses";
import type { FrameLink } from "./link";

const SANDBOX = "allow-scripts allow-forms allow-modals";
const SWAP_AFTER_MS = 1500;

/**
 * A frame of our own around the mockup's. A page can always navigate itself, and only its parent's `frame-src`
 * policy can stop it from going to another host. A data: page inherits this policy, so it restricts more only
 * where the page gets real rows.
 */
export class Wrapper {
  /** A blank page asks on this port what it should become. */
  onBlank?: (port: MessagePort) => void;
  /** A page has loaded without saying that it is ready. */
  onSilent?: () => void;
  /** The page was stopped from going to an address. True if that has been dealt with. */
  onStopped?: (address: string) => boolean;
  private readonly element = document.createElement("iframe");
  private readonly loaded: Promise<void>;
  private readonly stopListening: () => void;
  private inside?: Document;
  private current?: HTMLIFrameElement;
  private timer = 0;

  constructor(
    parent: HTMLElement,
    policy: string,
    private readonly link: FrameLink,
  ) {
    this.element.title = text.preview;
    const address = policy === SEALED_POLICY && sealedAddress();
    if (address) this.element.src = address;
    this.loaded = new Promise((resolve) => {
      // An empty frame is there at once, where one with `srcdoc` takes a navigation.
      this.element.onload = () => {
        const [before, inside] = [this.inside, this.element.contentDocument as Document];
        if (inside === before) return;
        // A proxy may have answered in the server's place.
        if (this.element.src === address && inside?.title !== "design-studio") {
          this.element.src = "about:blank";
          return;
        }
        this.inside = inside;
        inside.write(`<!doctype html><html lang="en"><title>${text.preview}</title>
          <meta http-equiv="Content-Security-Policy" content="${policy}">
          <style>iframe{position:fixed;inset:0;width:100%;height:100%;border:0;background:#fff}</style><body>`);
        inside.close();
        this.listen();
        resolve();
        // A host that moves the widget empties its frames.
        if (before) link.reload();
      };
    });
    this.stopListening = link.on("ready", () => this.swap());
    parent.append(this.element);
  }

  /** Load a page behind the one that is showing, and swap them once it is parsed, so that a reload does not flash. */
  async load(address: string, carried: CarriedState): Promise<void> {
    await this.loaded;
    const wrapper = this.inside as Document;
    for (const other of wrapper.querySelectorAll("iframe[aria-hidden]")) other.remove();
    const frame = wrapper.createElement("iframe");
    frame.setAttribute("sandbox", SANDBOX);
    frame.setAttribute("aria-hidden", "true");
    frame.referrerPolicy = "no-referrer";
    frame.name = CARRIED_PREFIX + JSON.stringify(carried);
    frame.src = address;
    frame.onload = () => this.link.ready.value || this.onSilent?.();
    this.link.disconnect();
    this.current = frame;
    wrapper.body.prepend(frame);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.swap(), SWAP_AFTER_MS);
    if (wrapper.body.children.length === 1) this.swap();
  }

  get focused(): boolean {
    return Boolean(this.inside?.hasFocus()) && this.inside?.activeElement === this.current;
  }

  remove(): void {
    clearTimeout(this.timer);
    this.stopListening();
    this.link.disconnect();
    this.element.remove();
  }

  private swap(): void {
    if (!this.current) return;
    while (this.current.nextElementSibling) this.current.nextElementSibling.remove();
    this.current.removeAttribute("aria-hidden");
    this.current.title = text.preview;
  }

  private listen(): void {
    const inside = this.element.contentWindow as Window;
    inside.addEventListener("message", ({ source, data, ports: [port] }: MessageEvent<Hello | null>) => {
      const page = data?.designStudio;
      if (source !== this.current?.contentWindow || !port) return;
      if ((data as unknown) === HOOK) this.onBlank?.(port);
      else if (typeof page?.file === "string") this.link.connect(page, port);
    });
    inside.addEventListener("securitypolicyviolation", ({ blockedURI }) => {
      if (!this.onStopped?.(blockedURI)) this.link.emit("left", blockedURI);
    });
  }
}

declare module "../../protocol/frame" {
  interface FrameNotes {
    /** The page tried to navigate to another host, and now shows the browser's error page. */
    left: string;
  }
}
