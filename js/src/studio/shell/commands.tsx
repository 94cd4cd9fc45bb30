// The shell's own commands.
import {
  Command as CommandIcon,
  ExternalLink,
  File,
  Maximize2,
  Minimize2,
  Monitor,
  MousePointerClick,
  Presentation,
  Redo2,
  RotateCw,
  Scan,
  Smartphone,
  Tablet,
  Undo2,
} from "lucide";
import { fill } from "../catalogue";
import { served, tabAddress } from "../preview/addresses";
import { type Command, register } from "../registry";
import type { Studio } from "../studio";
import { Palette } from "./Palette";
import { text } from "./text";

export const VIEWPORTS = [
  { name: "desktop", icon: Monitor },
  { name: "tablet", icon: Tablet },
  { name: "phone", icon: Smartphone },
  { name: "slide", icon: Presentation },
] as const;

export const ZOOMS = ["fit", "actual"] as const;

/** Those that also have a button in the top bar. */
export function barCommands(studio: Studio) {
  const { selecting, maximised, editable, view } = studio;
  const history = studio.kernel.latest("history").value;
  return {
    select: {
      title: text.select,
      icon: MousePointerClick,
      keys: "v",
      disabled: !view.value?.page,
      run() {
        // A stage hides the page that there is to select in.
        selecting.value = !selecting.value || Boolean(studio.stage.value);
        studio.stage.value = null;
      },
    },
    undo: {
      title: text.undo,
      icon: Undo2,
      keys: "mod+z",
      needs: "undo",
      disabled: !(editable.value && history?.can_undo),
      run: () => studio.act("undo", {}),
    },
    redo: {
      title: text.redo,
      icon: Redo2,
      keys: "mod+shift+z",
      needs: "redo",
      disabled: !(editable.value && history?.can_redo),
      run: () => studio.act("redo", {}),
    },
    maximise: {
      title: maximised.value ? text.restore : text.maximise,
      icon: maximised.value ? Minimize2 : Maximize2,
      keys: "f",
      run: () => (maximised.value = !maximised.value),
    },
  } satisfies Record<string, Command>;
}

function openPalette(studio: Studio): void {
  studio.dialog.value = <Palette title={text.palette} hint={text.paletteHint} commands={studio.commands()} />;
}

function commands(studio: Studio): Command[] {
  const { grant, page, pages = [] } = studio.view.value ?? {};
  return [
    ...Object.values(barCommands(studio)),
    ...[...studio.panels("left"), ...studio.panels("right")].map((panel) => ({
      title: fill(text.showPanel, { name: panel.title() }),
      icon: panel.icon,
      run: () => studio.show(panel.id),
    })),
    ...VIEWPORTS.map(({ name, icon }) => ({
      title: fill(text.viewportNamed, { name: text[name] }),
      icon,
      run: () => studio.set("viewport", name),
    })),
    ...ZOOMS.map((zoom) => ({
      title: fill(text.zoomNamed, { name: text[zoom] }),
      icon: Scan,
      run: () => (studio.zoom.value = zoom),
    })),
    ...pages.map(({ id, name }) => ({
      title: fill(text.goToPage, { name: name || id }),
      icon: File,
      run: () => studio.showPage(id),
    })),
    {
      title: text.newTab,
      icon: ExternalLink,
      menu: 10,
      disabled: !(grant && page && served(grant)),
      run: () => grant && page && open(tabAddress(grant, page.path), "_blank", "noopener,noreferrer"),
    },
    { title: text.reload, icon: RotateCw, menu: 11, disabled: !page, run: () => studio.frame.reload() },
    { title: text.palette, icon: CommandIcon, keys: "mod+k", menu: 13, run: () => openPalette(studio) },
  ];
}

register({ commands, start: (studio) => [studio.frame.on("key", (key) => key === "k" && openPalette(studio))] });
