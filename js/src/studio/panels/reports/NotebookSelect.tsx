import { text } from "./notebooks.text";

interface Props {
  paths: string[];
  chosen: string;
  onChoose(path: string): void;
}

export function NotebookSelect({ paths, chosen, onChoose }: Props) {
  return (
    <select
      class="grow"
      aria-label={text.notebook}
      value={chosen}
      onChange={(event) => onChoose(event.currentTarget.value)}
    >
      {[...new Set([...paths, chosen])].map((path) => (
        <option key={path} value={path}>
          {path}
        </option>
      ))}
    </select>
  );
}
