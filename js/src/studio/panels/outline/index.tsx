import "./outline.css";
import { ListTree } from "lucide";
import { register } from "../../shared";
import { Outline } from "./Outline";
import { text } from "./text";

register({
  panels: [
    { id: "outline", side: "left", order: 10, more: true, icon: ListTree, title: () => text.outline, view: Outline },
  ],
});
