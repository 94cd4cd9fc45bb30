import "./outline.css";
import { ListTree } from "lucide";
import { register } from "../../kit";
import { text } from "../../text/picker";
import { Outline } from "./Outline";

register({
  panels: [{ id: "outline", side: "left", order: 10, icon: ListTree, title: () => text.outline, view: Outline }],
});
