// What a chart says, in the language of its page.
const ENGLISH = {
  missing: "(missing)",
  empty: "(empty)",
  count: "Count",
  all: "All",
  filter: "Filter this chart",
  clear: "Clear the filter",
  unplaced: "Not on the map: ",
  negative: "Below zero, and left out: ",
  incomplete: "Only partly covered: ",
  tiles: "This map needs tiles from the internet, which a page with data cannot load. Use scatter_geo or choropleth.",
};
const CHINESE: typeof ENGLISH = {
  missing: "（缺失）",
  empty: "（空）",
  count: "数量",
  all: "全部",
  filter: "筛选此图表",
  clear: "清除筛选",
  unplaced: "未显示在地图上：",
  negative: "小于零，未显示：",
  incomplete: "数据不完整：",
  tiles: "此地图需要来自互联网的图块，而含数据的页面无法加载。请改用 scatter_geo 或 choropleth。",
};

export const words = () => (document.documentElement.lang.startsWith("zh") ? CHINESE : ENGLISH);
export const locale = () => document.documentElement.lang.replace("_", "-") || undefined;
