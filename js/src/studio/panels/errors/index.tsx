import { register } from "../../shared";

// What failed in the kernel while no call was waiting for it.
register({ start: (studio) => [studio.kernel.on("trouble", ({ message }) => studio.fail(message))] });
