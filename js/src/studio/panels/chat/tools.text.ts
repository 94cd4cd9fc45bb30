import { catalogue } from "../../shared";

/** What each of the agent's tools did, by its name. */
export const tools = catalogue("chat.tools", {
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

  selection: "Read the selection",
  start_from: "Went back to",
  styles: "Searched the styles",
  update_page: "Updated the page",
  run_command: "Ran",
  run_command_running: "Running",
  list_files: "Listed files",
  read_file: "Read",
  write_file: "Wrote",
  write_file_running: "Writing",
  edit_file: "Edited",
  edit_file_running: "Editing",
  delete_file: "Deleted",
  create_page: "Added the page",
  new_design: "Started the design",
  set_title: "Named it",
});
