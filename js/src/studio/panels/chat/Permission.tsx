import "./permission.css";
import { ShieldQuestion } from "lucide";
import type { Permission } from "../../../protocol/generated";
import { Button, fromKernel, Icon, useStudio } from "../../shared";
import { text } from "./text";

/** An agent's request to do something, which waits for the person. */
export function PermissionCard({ turn, permission }: { turn: string; permission: Permission }) {
  const studio = useStudio();
  const { id, title, detail, choices, chosen } = permission;
  if (chosen !== null) {
    return (
      <div class="row tool">
        <Icon icon={ShieldQuestion} />
        <span class="clip">
          {fromKernel(choices.find((choice) => choice.id === chosen)?.label ?? text.unanswered)}: {fromKernel(title)}
        </span>
      </div>
    );
  }
  return (
    <fieldset class="stack permission" aria-label={text.permission}>
      <strong>{fromKernel(title)}</strong>
      {detail && <pre>{detail}</pre>}
      <div class="row">
        {choices.map((choice, index) => (
          <Button
            key={choice.id}
            look={index === 0 && choice.allows ? "primary" : "outline"}
            disabled={!studio.may("answer")}
            onClick={() => studio.act("answer", { turn, permission: id, choice: choice.id })}
          >
            {fromKernel(choice.label)}
          </Button>
        ))}
      </div>
    </fieldset>
  );
}
