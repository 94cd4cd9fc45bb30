import "./stage.css";
import { X } from "lucide";
import type { ComponentChildren } from "preact";
import { IconButton, useStudio } from "../shared";
import { text } from "./text";

interface Props {
  title: string;
  detail?: string | false;
  tools?: ComponentChildren;
  children: ComponentChildren;
}

/** The heading and tools of a view that stands in for the canvas. */
export function StageFrame({ title, detail, tools, children }: Props) {
  const studio = useStudio();
  return (
    <section class="stage-frame" aria-label={title}>
      <div class="row stage-tools">
        <h2 class="clip">{title}</h2>
        <span class="grow muted clip">{detail}</span>
        {tools}
        <IconButton icon={X} label={text.close} onClick={() => (studio.stage.value = null)} />
      </div>
      {children}
    </section>
  );
}
