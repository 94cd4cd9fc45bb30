import { catalogue } from "../kit";

export const tools = catalogue("tools", {
  review: "Review changes",
  more: "and {count} more",
  add_svg: "Drew",
  apply_style: "Applied the style",
  assets: "Listed the assets",
  capture: "Captured the page",
  check: "Ran the checks",
  clear_edit_request: "Cleared the saved request",
  delete_asset: "Deleted",
  describe_asset: "Described",
  history: "Read the history",
  new_alternative: "Started the alternative",
  offer_freeze: "Finished this round",
  read_design: "Read the design",
  run_command: "Ran",
  selection: "Read the selection",
  start_from: "Went back to",
  styles: "Searched the styles",
  update_page: "Updated the page",
});
