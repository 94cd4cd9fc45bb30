// What the parts share: making elements, and their words in the page's language.
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const button = (label: string, onclick: (event: MouseEvent) => unknown, className = "nb-field") =>
  make("button", { type: "button", className, onclick }, label);

/** A part's name is the text that is written in it. */
export const labelOf = (element: HTMLElement) =>
  element.ariaLabel || element.textContent?.trim() || element.dataset.nbInput || "";

const ENGLISH = {
  all: "All",
  missing: "(missing)",
  blank: "(blank)",
  selected: (count: number) => `${count} selected`,
  more: "Search to find the others.",
  clear: "Clear",
  search: "Search",
  download: "Download CSV",
  downloadFailed: "The download failed. Try again.",
  previous: "Previous",
  next: "Next",
  rows: (first: string, last: string, total: string) => `${first}–${last} of ${total}`,
  loading: "Loading…",
  empty: "No rows match.",
  error: "The data could not be loaded.",
  from: "from",
  to: "to",
  allTime: "All time",
  custom: "Custom",
  days: (count: number) => `Last ${count} days`,
  months: (count: number) => `Last ${count} months`,
  year: "Year to date",
  versus: "vs previous",
  points: "pts",
};
const CHINESE: typeof ENGLISH = {
  all: "全部",
  missing: "（缺失）",
  blank: "（空白）",
  selected: (count) => `已选 ${count} 项`,
  more: "搜索以查找其余选项。",
  clear: "清除",
  search: "搜索",
  download: "下载 CSV",
  downloadFailed: "下载失败，请重试。",
  previous: "上一页",
  next: "下一页",
  rows: (first, last, total) => `第 ${first}–${last} 行，共 ${total} 行`,
  loading: "正在加载…",
  empty: "没有匹配的行。",
  error: "无法加载数据。",
  from: "起",
  to: "止",
  allTime: "全部时间",
  custom: "自定义",
  days: (count) => `最近 ${count} 天`,
  months: (count) => `最近 ${count} 个月`,
  year: "年初至今",
  versus: "较上期",
  points: "个百分点",
};

export const words = () => (/^zh\b/i.test(document.documentElement.lang) ? CHINESE : ENGLISH);
