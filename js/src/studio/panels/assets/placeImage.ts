import type { Operations } from "../../../protocol/kernel";
import { fill, type Studio } from "../../shared";
import { undoable } from "../../ui/ask";
import { text } from "./text";

export async function placeImage(studio: Studio, path: string, at: Operations["place_image"]["args"]["at"]) {
  await studio.kernel.call("place_image", { path, at });
  undoable(studio, fill(text.placed, { name: path.slice(path.lastIndexOf("/") + 1) }));
}
