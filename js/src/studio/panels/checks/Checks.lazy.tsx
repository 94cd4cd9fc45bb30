import "./checks.css";
import type { Signal } from "@preact/signals";
import { ScanSearch } from "lucide";
import type { Finding } from "../../../protocol/generated";
import { IconButton, Segmented, useStudio } from "../../shared";
import { Findings } from "./Findings";
import { text } from "./findings.text";
import { Reviews } from "./Reviews";
import { text as commands } from "./text";

export type Tab = "findings" | "review";

interface Props {
  tab: Signal<Tab>;
  ask(request: string): unknown;
  reveal(finding: Finding): unknown;
  conform(): unknown;
}

export default function Checks({ tab, ask, reveal, conform }: Props) {
  const studio = useStudio();
  const design = studio.view.value?.design?.id;
  return (
    <>
      <div class="row checks-bar">
        <Segmented label={text.view} of={["findings", "review"]} names={text} chosen={tab} />
        <span class="grow" />
        {studio.may("conformance") && <IconButton icon={ScanSearch} label={commands.conform} onClick={conform} />}
      </div>
      {tab.value === "findings" ? (
        <Findings key={design} ask={ask} reveal={reveal} />
      ) : (
        <Reviews key={design} ask={ask} />
      )}
    </>
  );
}
