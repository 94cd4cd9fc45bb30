import { type Kind, Setting } from "../../ui/Setting";
import { text } from "./text";

type Name = keyof typeof text;

const choices = (...names: Name[]): Kind => names.map((name) => [name, text[name]]);

/** Each field's control and placeholder. `inherits` is for those of an entry that may follow the deck's own. */
function control(name: Name, value: unknown, inherits: boolean): [Kind, string?] {
  const three: Kind = [
    [null, text.inherit],
    [true, text.yes],
    [false, text.no],
  ];
  const special: Partial<Record<Name, [Kind, string?]>> = {
    name: ["text"],
    text: ["prose"],
    find: ["code"],
    flags: ["code", "gimsu"],
    replace: ["prose", text.replaceHint],
    trim: ["strings", text.listHint],
    stops: ["strings", text.stopsHint],
    keys: ["list", text.keysHint],
    secondary_keys: ["list", text.keysHint],
    groups: ["list", text.listHint],
    position: [choices("system_start", "system", "user")],
    target: [choices("input", "knowledge", "both")],
    logic: [choices("andAny", "andAll", "notAny", "notAll")],
    scan_depth: ["number", text.inherit],
    temperature: ["number", text.modelDefault],
    max_tokens: ["number", text.modelDefault],
    ...(inherits ? { case_sensitive: [three], whole_words: [three] } : {}),
  };
  return special[name] ?? [typeof value === "boolean" ? "switch" : "number"];
}

interface Props<Card> {
  card: Card;
  rows: Name[][];
  disabled?: boolean;
  change(changes: Partial<Card>): void;
}

export function Fields<Card extends object>({ card, rows, disabled, change }: Props<Card>) {
  return rows.map((row) => (
    <div key={row[0]} class="settings-grid">
      {row.map((name) => {
        const value = card[name as keyof Card];
        const [kind, hint] = control(name, value, "keys" in card);
        const onChange = (next: unknown) => change({ [name]: next } as Partial<Card>);
        return <Setting key={name} label={text[name]} {...{ kind, hint, value, disabled, onChange }} />;
      })}
    </div>
  ));
}

export const LAYOUTS: Record<"entries" | "scripts" | "knowledge" | "more", Name[][]> = {
  entries: [["name"], ["text"], ["position", "order", "interval"]],
  scripts: [["name"], ["find"], ["replace"], ["flags", "target"], ["trim"]],
  knowledge: [["name"], ["text"], ["keys"], ["constant"], ["position", "order", "probability"]],
  more: [
    ["secondary_keys"],
    ["logic", "scan_depth"],
    ["case_sensitive", "whole_words"],
    ["sticky", "cooldown", "delay"],
    ["groups"],
    ["group_weight", "delay_until_recursion"],
    ["group_priority"],
    ["exclude_recursion"],
    ["prevent_recursion"],
  ],
};
