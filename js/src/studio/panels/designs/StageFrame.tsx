import "./stage.css";
import { X } from "lucide";
import type { ComponentChildren } from "preact";
import { IconButton, useStudio } from "../../kit";
import { text } from "../../text/explore";

/** The heading and tools of a view that stands in for the canvas. */
export function StageFrame({
  title,
  tools,
  children,
}: {
  title: string;
  tools?: ComponentChildren;
  children: ComponentChildren;
}) {
  const studio = useStudio();
  return (
    <section class="stage-frame" aria-label={title}>
      <div class="row stage-tools">
        <h2 class="grow clip">{title}</h2>
        {tools}
        <IconButton icon={X} label={text.close} onClick={() => (studio.stage.value = null)} />
      </div>
      {children}
    </section>
  );
}
