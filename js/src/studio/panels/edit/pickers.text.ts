import { catalogue } from "../../shared";

export const text = catalogue("edit.pickers", {
  chooseFont: "Choose a font",
  searchFonts: "Search fonts",
  kind: "Kind of font",
  all: "All",
  sans: "Sans",
  serif: "Serif",
  display: "Display",
  mono: "Mono",
  uploaded: "Uploaded",
  latin: "Latin",
  cyrillic: "Cyrillic",
  greek: "Greek",
  hebrew: "Hebrew",
  vietnamese: "Vietnamese",
  noFont: "No font matches",
  noFontHint: "To use your own, drop its file on the Studio.",
  fontsHint: "The font is copied into the design. Scripts that it lacks show in a system font.",
  searchIcons: "Search icons",
  noIcon: "No icon matches",
  noIconHint: "Try one English word, such as “cart”.",
});
