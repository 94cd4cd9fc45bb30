// Reports what went wrong in the page, so that a broken or blank frame has an explanation.
import { handle, note } from "../channel";
import { designPath, loader, page, root } from "../page";

export interface Problem {
  kind: "script" | "missing" | "blocked" | "unreachable" | "unsupported";
  /** The error's message, or the file or address concerned. */
  subject: string;
  place?: string;
}

declare module "../../protocol/frame" {
  interface FrameCalls {
    isBlank(nothing: null): boolean;
  }
  interface FrameNotes {
    problem: Problem;
  }
}

const MAX_PROBLEMS = 100;
const blocked = new Set<string>();
const seen = new Set<string>();

function report(problem: Problem): void {
  const key = JSON.stringify(problem);
  if (seen.has(key) || seen.size >= MAX_PROBLEMS) return;
  seen.add(key);
  note("problem", problem);
}

/** Messages quote addresses, and those of the design's files hold the grant. */
const readable = (text: unknown) => String(text).replaceAll(root, "").slice(0, 500);

// A failed load does not say why, and may be the fault of something that the file imports.
async function explainFailedLoad(address: string): Promise<void> {
  const path = designPath(address);
  if (path === null) {
    // The violation event, if that is the cause, arrives a little after the error.
    setTimeout(() => blocked.has(address) || report({ kind: "unreachable", subject: readable(address) }), 100);
  } else if ((await fetch(address, { method: "HEAD" })).status === 404) {
    report({ kind: "missing", subject: path });
  }
}

addEventListener(
  "error",
  (event) => {
    const element = event.target as Partial<HTMLImageElement & HTMLLinkElement>;
    if (event instanceof ErrorEvent) {
      const file = event.filename.startsWith("data:") ? page.file : (designPath(event.filename) ?? event.filename);
      const place = file ? `${file}:${event.lineno}` : undefined;
      // The cause comes first, since the list's button has room for only a few words.
      report({ kind: "script", subject: readable(event.message).replace(/^(Uncaught )?(Error: )?/, ""), place });
    } else if (/^https?:/.test(element.currentSrc || element.src || element.href || "")) {
      void explainFailedLoad(String(element.currentSrc || element.src || element.href));
    }
  },
  true,
);

addEventListener("unhandledrejection", ({ reason }) => report({ kind: "script", subject: readable(reason) }));

addEventListener("securitypolicyviolation", ({ blockedURI }) => {
  blocked.add(blockedURI);
  if (blockedURI.includes("://")) report({ kind: "blocked", subject: readable(blockedURI) });
});

// What a stylesheet or a script asks for fails without an event. A status of 0 is one that the browser hides.
new PerformanceObserver((list) => {
  for (const { name, responseStatus, initiatorType } of list.getEntries() as PerformanceResourceTiming[]) {
    const path = designPath(name);
    if (path !== null && responseStatus === 404) report({ kind: "missing", subject: path });
    else if (path !== null && !responseStatus && initiatorType === "css") void explainFailedLoad(name);
  }
}).observe({ type: "resource", buffered: true });

loader?.onProblem((kind, subject) => report({ kind, subject: readable(subject) }));

if (page.missing) report({ kind: "missing", subject: page.file });

handle("isBlank", () => {
  // biome-ignore lint/performance/useDomNodeTextContent: only text that is rendered counts
  if (document.body?.innerText.trim()) return false;
  const paints = (element: Element) => {
    const { backgroundImage, backgroundColor, borderTopWidth } = getComputedStyle(element);
    const drawn = backgroundImage !== "none" || backgroundColor !== "rgba(0, 0, 0, 0)" || borderTopWidth !== "0px";
    return element.clientHeight > 0 && (drawn || element.matches("img, svg, canvas, video, iframe, :not(:defined)"));
  };
  return ![...document.querySelectorAll("body *")].some((element) => element.shadowRoot || paints(element));
});
