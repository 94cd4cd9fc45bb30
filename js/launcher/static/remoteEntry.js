// A prebuilt JupyterLab extension that needs no build: a module-federation container with one plugin.
(() => {
  const COMMAND = "design-studio:open";
  const NOTEBOOK = "design-studio.ipynb";
  const CODE = "from design_studio_nb import Studio\n\nstudio = Studio()\nstudio";
  // Lucide's "frame".
  const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" width="16" fill="none" stroke-width="2"
    stroke-linecap="round" stroke="var(--jp-brand-color1)"><path d="M22 6H2M22 18H2M6 2v20M18 2v20"/></svg>`;
  const tabs = new Map();
  let scope = {};

  /** Voilà loads this too, and shares fewer packages. */
  async function shared(name) {
    const [entry] = Object.values(scope[name] ?? {});
    return entry ? (await entry.get())() : {};
  }

  async function ensureNotebook({ contents, kernelspecs }, path) {
    try {
      await contents.get(path, { content: false });
    } catch (error) {
      if (error.response?.status !== 404) throw error;
      await kernelspecs.ready;
      const { name, display_name } = kernelspecs.specs.kernelspecs[kernelspecs.specs.default];
      const cell = { id: "studio", cell_type: "code", source: CODE, metadata: {}, outputs: [], execution_count: null };
      const content = {
        cells: [cell],
        metadata: { kernelspec: { name, display_name } },
        nbformat: 4,
        nbformat_minor: 5,
      };
      await contents.save(path, { type: "notebook", format: "json", content });
    }
  }

  async function open(app, folder, icon) {
    const path = folder ? `${folder}/${NOTEBOOK}` : NOTEBOOK;
    await ensureNotebook(app.serviceManager, path);
    const panel = await app.commands.execute("docmanager:open", { path, factory: "Notebook" });
    if (!panel) return undefined; // Notebook 7 opens it in another browser tab.
    await Promise.all([panel.context.ready, panel.sessionContext.ready, panel.revealed]);
    // The notebook may come from a clone, so only our own code is run.
    const cells = panel.model.sharedModel;
    if (cells.getCell(0)?.getSource() !== CODE) cells.insertCell(0, { cell_type: "code", source: CODE });
    panel.content.deselectAll();
    panel.content.activeCellIndex = 0;
    app.shell.activateById(panel.id);
    await app.commands.execute("notebook:run-cell");
    const before = new Set(app.shell.widgets("main"));
    await app.commands.execute("notebook:create-output-view", { path, index: 0 });
    const tab = [...app.shell.widgets("main")].find((widget) => !before.has(widget));
    if (!tab) return undefined;
    tabs.get(path)?.dispose();
    tabs.set(path, tab);
    for (const { title } of [tab.content, tab]) Object.assign(title, { label: "Design Studio", icon });
    app.shell.add(tab, "main", { ref: panel.id, mode: "tab-after" });
    app.shell.activateById(tab.id);
    return tab;
  }

  async function plugins() {
    const packages = ["launcher", "apputils", "filebrowser", "ui-components"];
    const [{ ILauncher }, { ICommandPalette }, { IDefaultFileBrowser }, { LabIcon }] = await Promise.all(
      packages.map((name) => shared(`@jupyterlab/${name}`)),
    );
    if (!(ILauncher && ICommandPalette && IDefaultFileBrowser && LabIcon)) return [];
    const icon = new LabIcon({ name: "design-studio:icon", svgstr: ICON });
    function activate(app, launcher, palette, files) {
      app.commands.addCommand(COMMAND, {
        label: ({ isPalette }) => (isPalette ? "Open Design Studio" : "Design Studio"),
        caption: "Design a screen with an agent",
        icon: ({ isPalette }) => (isPalette ? undefined : icon),
        execute: ({ cwd }) => open(app, cwd ?? files?.model.path ?? "", icon),
      });
      launcher?.add({ command: COMMAND, category: "Other", rank: -1 });
      palette?.addItem({ command: COMMAND, category: "Design Studio", args: { isPalette: true } });
    }
    const optional = [ILauncher, ICommandPalette, IDefaultFileBrowser];
    return [{ id: "design-studio-nb:launcher", autoStart: true, optional, activate }];
  }

  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["design-studio-nb"] = {
    init(given) {
      scope = given;
    },
    async get() {
      const found = await plugins();
      return () => ({ __esModule: true, default: found });
    },
  };
})();
