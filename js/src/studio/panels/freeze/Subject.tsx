import { Segmented, useStudio } from "../../shared";
import { text } from "./text";

/** Chooses whether Files and Changes are about the design or the project that it is built in. */
export function Subject() {
  const studio = useStudio();
  const project = studio.kernel.latest("project").value;
  if (!project?.target || !["files", "changes"].includes(studio.openPanel("left")?.id ?? "")) return null;
  return (
    <Segmented
      label={text.subject}
      of={["design", "project"]}
      names={text}
      chosen={{ value: project.shown ? "project" : "design" }}
      onChoose={(subject) => studio.act("show_project", { shown: subject === "project" })}
    />
  );
}
