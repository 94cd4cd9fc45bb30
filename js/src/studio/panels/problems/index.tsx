import "./problems.css";
import { ShieldOff } from "lucide";
import { fill, register } from "../../shared";
import { Problems, problems } from "./Problems";
import { text } from "./text";

const MAX_PROBLEMS = 100;

register({
  slots: [{ slot: "over-canvas", order: 20, view: Problems }],
  commands: (studio) =>
    (studio.view.value?.origins ?? []).map((origin) => ({
      title: fill(text.disallow, { origin }),
      icon: ShieldOff,
      needs: "allow_origin",
      menu: 60,
      run: () => studio.act("allow_origin", { origin, allowed: false }),
    })),
  start(studio) {
    const list = problems(studio);
    return [
      studio.frame.on("hello", () => (list.value = [])),
      studio.frame.on("problem", ({ kind, subject, place }) => {
        if (
          list.value.length >= MAX_PROBLEMS ||
          !["script", "missing", "blocked", "unreachable", "unsupported"].includes(kind)
        )
          return;
        const bounded = (value: unknown) => String(value ?? "").slice(0, 500);
        list.value = [...list.value, { kind, subject: bounded(subject), place: bounded(place) }];
      }),
    ];
  },
});
