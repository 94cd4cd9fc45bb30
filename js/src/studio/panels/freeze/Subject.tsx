import { Button, useStudio } from "../../kit";
import { text } from "../../text/freeze";

/** Chooses whether Files and Changes are about the design or the project that it is built in. */
export function Subject() {
  const studio = useStudio();
  const project = studio.kernel.latest("project").value;
  if (!project?.target || !["files", "changes"].includes(studio.openPanel("left")?.id ?? "")) return null;
  return (
    <fieldset class="segmented" aria-label={text.subject}>
      {[false, true].map((shown) => (
        <Button
          key={shown}
          look="plain"
          title={shown ? String(project.target) : undefined}
          aria-pressed={project.shown === shown}
          onClick={() => studio.act("show_project", { shown })}
        >
          {shown ? text.project : text.design}
        </Button>
      ))}
    </fieldset>
  );
}
