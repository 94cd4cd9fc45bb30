import { Kernel, type Model } from "../protocol/kernel";

/** An anywidget front end. Its views share one kernel, and `mount` returns what to undo when a view goes. */
export const entry = (mount: (kernel: Kernel, host: HTMLElement) => () => void) => () => {
  let kernel: Kernel;
  return {
    initialize({ model }: { model: Model }) {
      kernel = new Kernel(model);
      return () => kernel.close();
    },
    render({ el }: { el: HTMLElement }) {
      const stops = [mount(kernel, el), kernel.reportShowing(el)];
      return () => {
        for (const stop of stops) stop();
      };
    },
  };
};
