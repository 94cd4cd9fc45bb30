import "./pickers.css";

export { FontPicker } from "./FontPicker";
export { IconPicker } from "./IconPicker";
