// Says over the page that its figures are made up. The page's own styles cannot restyle or hide it.
const HOST = `all:initial;position:fixed;z-index:2147483647;top:0;left:50%;translate:-50%;pointer-events:none;
  padding:3px 12px;border:1px solid #3d2e00;border-top:0;border-radius:0 0 8px 8px;background:#ffe08a;color:#3d2e00;
  font:600 12px/16px system-ui,sans-serif;white-space:nowrap;print-color-adjust:exact;`;

let mark: HTMLElement | undefined;

function create(): HTMLElement {
  const element = Object.assign(document.createElement("design-studio-sample"), { role: "status" });
  const style = Object.assign(document.createElement("style"), {
    textContent: `:host{${HOST.replaceAll(";", "!important;")}}`,
  });
  const words = document.documentElement.lang.startsWith("zh") ? "示例数据 · Sample data" : "Sample data";
  element.attachShadow({ mode: "open" }).append(style, words);
  return element;
}

export function showSampleMark(shown: boolean): void {
  mark ??= create();
  if (!shown) mark.remove();
  else if (!mark.isConnected) document.documentElement.append(mark);
}
