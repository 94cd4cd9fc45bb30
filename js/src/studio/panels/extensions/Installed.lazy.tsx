import { Failure, useLoaded, useStudio } from "../../shared";
import { text } from "./text";

/** The list in Settings. */
export default function Installed() {
  const { kernel } = useStudio();
  const { value: items } = useLoaded(() => kernel.call("extensions", {}), [kernel.latest("panels").value]);
  return (
    <section class="stack padded" aria-label={text.title}>
      <h3>{text.title}</h3>
      {items?.map(({ kind, name, source, error }) => (
        <div key={kind + name}>
          <div class="row">
            <span class="grow clip">{name}</span>
            <span class="muted clip">
              {text[kind]} · {source}
            </span>
          </div>
          <Failure of={error} />
        </div>
      ))}
      <p class="muted">
        {items?.length === 0 && text.none} {text.hint}
      </p>
    </section>
  );
}
