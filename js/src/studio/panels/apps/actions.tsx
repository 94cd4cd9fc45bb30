// Everything that can be done to the app, once, for the toolbar, its menu and the palette.
import {
  ArrowDown,
  ArrowLeft,
  ArrowUp,
  Camera,
  CircleStop,
  Columns2,
  GitCompare,
  Hammer,
  Keyboard,
  MousePointer2,
  Palette,
  Pin,
  PinOff,
  Play,
  Pointer,
  RefreshCw,
  RotateCcw,
  Scaling,
  ScrollText,
  Settings2,
  Unplug,
} from "lucide";
import type { ComponentChildren } from "preact";
import type { AppState } from "../../../protocol/generated";
import { type Command, fill, type Studio } from "../../shared";
import { Logs, Project, Resize, TypeText } from "./Dialogs";
import { app, select } from "./state";
import { text } from "./text";

interface Action extends Command {
  place?: "bar" | "menu";
  pressed?: boolean;
  /** It is offered only by a target that can do this. */
  verb?: AppState["verbs"][number];
}

function scroll(studio: Studio, direction: number) {
  const { frame, selected } = app(studio);
  const [width, height] = frame.value?.size ?? [0, 0];
  const [left, top, right, bottom] = frame.value?.rows[selected.value ?? -1]?.visible ?? [0, 0, width, height];
  const [x, y] = [Math.round((left + right) / 2), Math.round((top + bottom) / 2)];
  return studio.act("app_drag", { start: [x, y], end: [x, y - Math.round((direction * height) / 3)] });
}

export function goTo(studio: Studio, { name, hint }: AppState["screens"][number]) {
  return hint ? studio.toast({ text: hint }) : studio.act("app_go_to", { name });
}

export function actions(studio: Studio): Action[] {
  const { state: current, frame: shown, selected, tapMode, showDesign, editing } = app(studio);
  const [state, frame] = [current.value, shown.value?.id ?? ""];
  if (!state?.saved.active) return [];
  const open = (dialog: ComponentChildren) => () => (studio.dialog.value = dialog);
  const press = (what: "back" | "restart" | "start" | "stop" | "reload" | "build" | "disconnect") => ({
    title: text[what],
    run: () => studio.act("app_do", { what }),
  });
  const [unselected, running] = [selected.value === null, state.job?.status === "running"];
  const all: Action[] = [
    { title: text.selectMode, icon: MousePointer2, run: () => (tapMode.value = false) },
    { title: text.tapMode, icon: Pointer, verb: "tap", run: () => (tapMode.value = true) },
    { ...press("back"), icon: ArrowLeft, verb: "back", place: "bar" },
    { ...press("reload"), icon: RefreshCw, verb: "reload", place: "bar", disabled: Boolean(state.doing) },
    { title: text.type, icon: Keyboard, verb: "type", place: "bar", run: open(<TypeText />) },
    {
      title: text.capture,
      icon: Camera,
      place: "bar",
      disabled: !frame || !studio.editable.value,
      async run() {
        const path = await studio.act("app_capture", { frame });
        if (path) studio.toast({ text: fill(text.captured, { path }) });
      },
    },
    {
      title: text.baseline,
      icon: GitCompare,
      place: "bar",
      disabled: !frame,
      pressed: Boolean(state.changes),
      run: () =>
        state.changes ? studio.act("app_do", { what: "clear_baseline" }) : studio.act("app_baseline", { frame }),
    },
    {
      title: text.beside,
      icon: Columns2,
      place: "bar",
      pressed: showDesign.value,
      run: () => (showDesign.value = !showDesign.value),
    },
    { ...press("build"), icon: Hammer, verb: "install", place: "menu", disabled: running },
    { ...press("start"), icon: Play, verb: "start", place: "menu", disabled: running },
    { ...press("stop"), icon: CircleStop, verb: "stop", place: "menu", disabled: !running },
    { ...press("restart"), icon: RotateCcw, verb: "restart", place: "menu", disabled: Boolean(state.doing) },
    { title: text.scrollDown, icon: ArrowDown, verb: "tap", place: "menu", run: () => scroll(studio, 1) },
    { title: text.scrollUp, icon: ArrowUp, verb: "tap", place: "menu", run: () => scroll(studio, -1) },
    { title: text.resize, icon: Scaling, verb: "resize", place: "menu", run: open(<Resize />) },
    { title: text.logs, icon: ScrollText, verb: "logs", place: "menu", run: open(<Logs />) },
    { title: text.index, icon: Palette, place: "menu", run: open(<Project />) },
    { title: text.connection, icon: Settings2, run: () => (editing.value = true) },
    { ...press("disconnect"), icon: Unplug },
    { title: text.tapSelected, icon: Pointer, verb: "tap", disabled: unselected, run: () => studio.act("app_tap", {}) },
    { title: text.pin, icon: Pin, disabled: unselected, run: () => select(studio, selected.value, true) },
    { title: text.unpinAll, icon: PinOff, disabled: !state.pins.length, run: () => studio.act("app_unpin", {}) },
    ...state.screens.map(
      (screen): Action => ({
        title: fill(text.goTo, { name: screen.name }),
        verb: "tap",
        run: () => goTo(studio, screen),
      }),
    ),
  ];
  return all.filter(({ verb }) => !verb || state.verbs.includes(verb));
}
