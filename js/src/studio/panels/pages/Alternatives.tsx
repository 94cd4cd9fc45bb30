import { Ellipsis, Pencil, Trophy } from "lucide";
import { fill, Icon, Menu, MenuItem, services, useLoaded, useStored, useStudio } from "../../shared";
import { text } from "./text";

export function Alternatives() {
  const studio = useStudio();
  const { design } = studio.view.value ?? {};
  const inputs = [design?.id, useStored("designs")];
  const { value: family = [] } = useLoaded(() => studio.kernel.call("alternatives", {}), inputs);
  if (family.length < 2) return <p class="muted pages-hint">{text.alternativesHint}</p>;
  return (
    <ul>
      {family.map(({ slug, title, winner, parent, forked_at: revision }) => (
        <li key={slug} class="row pages-row">
          <button
            type="button"
            class="grow"
            aria-current={slug === design?.slug}
            onClick={() => studio.act("open", { slug })}
          >
            <span class="clip">{title}</span>
            <span class="muted clip">
              {parent && revision ? fill(text.from, { parent, revision }) : revision || text.original}
            </span>
          </button>
          {winner && (
            <span class="row pages-winner">
              <Icon icon={Trophy} class="small" />
              {text.winner}
            </span>
          )}
          {slug === design?.slug && (
            <Menu label={fill(text.actions, { name: title })} icon={Ellipsis}>
              <MenuItem icon={Pencil} disabled={design.frozen} onClick={() => services.designs.rename(studio)}>
                {text.rename}
              </MenuItem>
              <MenuItem icon={Trophy} onClick={() => studio.act("pick_winner", {})}>
                {text.pick}
              </MenuItem>
            </Menu>
          )}
        </li>
      ))}
    </ul>
  );
}
