// A prebuilt JupyterLab extension that needs no build: a module-federation container with two plugins.
(() => {
  const COMMAND = "design-studio:open";
  const INSERT_CELL = "design-studio:insert-cell";
  const NOTEBOOK = "design-studio.ipynb";
  const CODE = "from design_studio_nb import Studio\n\nstudio = Studio()\nstudio";
  // Lucide's "frame".
  const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" width="16" fill="none" stroke-width="2"
    stroke-linecap="round" stroke="var(--jp-brand-color1)"><path d="M22 6H2M22 18H2M6 2v20M18 2v20"/></svg>`;
  const WIDGET = "application/vnd.jupyter.widget-view+json";
  const opening = new Map();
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

  /** Whether the cell shows a widget that its kernel still has. */
  async function isLive(cell, kernel) {
    const id = cell.model.outputs.toJSON().find(({ data }) => data?.[WIDGET])?.data[WIDGET].model_id;
    if (!(id && cell.model.trusted)) return false;
    const { content } = await kernel.requestCommInfo({ target_name: "jupyter.widget" });
    return id in content.comms;
  }

  /** Run the first cell unless its Studio is live. Saving the output lets a reload find that same Studio. */
  async function ensureStudio(panel) {
    await Promise.all([panel.context.ready, panel.sessionContext.ready]);
    const [cell, kernel] = [panel.content.widgets[0], panel.sessionContext.session?.kernel];
    // The notebook may come from a clone, so only our own code is run.
    if (!kernel || cell.model.sharedModel.getSource() !== CODE || (await isLive(cell, kernel))) return;
    const { NotebookActions } = await shared("@jupyterlab/notebook");
    await NotebookActions.runCells(panel.content, [cell], panel.sessionContext);
    await panel.context.save();
  }

  /** The views of a first cell's output, in notebooks that the card made. JupyterLab restores them after a reload. */
  const studioTabs = (app) =>
    [...app.shell.widgets("main")].filter(
      ({ content }) =>
        content?.hasClass?.("jp-LinkedOutputView") &&
        content.path.split("/").at(-1) === NOTEBOOK &&
        content.index === 0,
    );

  function nameTab(tab, icon) {
    for (const { title } of [tab.content, tab]) Object.assign(title, { label: "Design Studio", icon });
  }

  async function open(app, path, icon) {
    await ensureNotebook(app.serviceManager, path);
    const panel = await app.commands.execute("docmanager:open", { path, factory: "Notebook" });
    if (!panel) return undefined; // Notebook 7 opens it in another browser tab.
    await Promise.all([panel.context.ready, panel.revealed]);
    const cells = panel.model.sharedModel;
    if (cells.getCell(0)?.getSource() !== CODE) cells.insertCell(0, { cell_type: "code", source: CODE });
    await ensureStudio(panel);
    const findTab = () => studioTabs(app).find(({ content }) => content.path === path);
    if (!findTab()) await app.commands.execute("notebook:create-output-view", { path, index: 0 });
    const tab = findTab();
    if (!tab) return undefined;
    nameTab(tab, icon);
    app.shell.add(tab, "main", { ref: panel.id, mode: "tab-after" });
    app.shell.activateById(tab.id);
    return tab;
  }

  /** A second click, while the first is under way, joins it. */
  function openOnce(app, folder, icon) {
    const path = folder ? `${folder}/${NOTEBOOK}` : NOTEBOOK;
    if (!opening.has(path))
      opening.set(
        path,
        open(app, path, icon).finally(() => opening.delete(path)),
      );
    return opening.get(path);
  }

  async function revive(app, tab, icon) {
    nameTab(tab, icon);
    const notebooks = [...app.shell.widgets("main")].filter(
      (widget) => widget.content?.widgets && widget.sessionContext,
    );
    const panel = notebooks.find(({ context }) => context?.path === tab.content.path);
    await ensureStudio(panel);
    // The restored output was drawn before the notebook had a widget manager, and is never given one.
    for (const output of [...tab.content.widgets]) output.dispose();
    tab.content.addWidget(panel.content.widgets[0].cloneOutputArea());
  }

  /** The notebook that shows an element, in a cell or in a tab of that cell's output, and the cell's position. */
  function placeOf(app, element) {
    const open = [...app.shell.widgets("main")];
    const { content } = open.find(({ node }) => node.contains(element)) ?? {};
    const isTab = content?.hasClass?.("jp-LinkedOutputView");
    const panel = open.find(
      (other) =>
        (isTab ? other.context?.path === content.path : other.content === content) &&
        other.sessionContext &&
        other.content?.widgets,
    );
    const index = isTab ? content.index : panel?.content.widgets.findIndex(({ node }) => node.contains(element));
    return panel && index >= 0 ? { panel, index } : undefined;
  }

  /** Answers js/src/studio/panels/chat/notebookCells.ts. A cell goes below the Studio and earlier ones, and is not run. */
  function insertCells(app) {
    const inserted = new Set();
    document.addEventListener(INSERT_CELL, ({ target, detail }) => {
      const place = placeOf(app, target);
      if (!place || place.panel.model.readOnly) return;
      const notebook = place.panel.model.sharedModel;
      if (detail.code) {
        let index = place.index + 1;
        while (inserted.has(notebook.cells[index]?.id)) index++;
        inserted.add(notebook.insertCell(index, { cell_type: "code", source: detail.code }).id);
      }
      detail.notebook = place.panel.context.path.split("/").at(-1);
    });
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
        execute: ({ cwd }) => openOnce(app, cwd ?? files?.model.path ?? "", icon),
      });
      // Without a Launcher, as in Notebook 7, there is no such tab.
      if (launcher) app.restored.then(() => Promise.all(studioTabs(app).map((tab) => revive(app, tab, icon))));
      launcher?.add({ command: COMMAND, category: "Other", rank: -1 });
      palette?.addItem({ command: COMMAND, category: "Design Studio", args: { isPalette: true } });
    }
    const optional = [ILauncher, ICommandPalette, IDefaultFileBrowser];
    return [
      { id: "design-studio-nb:launcher", autoStart: true, optional, activate },
      { id: "design-studio-nb:cells", autoStart: true, activate: insertCells },
    ];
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
