import "./notebook.css";
import type { Proposal, SentData, Turn } from "../../../protocol/generated";
import { CellProposal, DataProposal } from "./Proposals";
import { Sent } from "./Sent";

/** What a turn saw of the notebook's data, or proposes to the notebook. */
export default function NotebookCard({ turn, part }: { turn: Turn; part: SentData | Proposal }) {
  if (part.kind === "sent") return <Sent turn={turn.id} sent={part} />;
  return part.what === "cell" ? <CellProposal code={part.text} /> : <DataProposal turn={turn} proposal={part} />;
}
