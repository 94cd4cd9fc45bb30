import { fill, services, useLoaded, useStudio } from "../../shared";
import { text } from "./variables.text";

/** Requests about the table that was bound last. */
export default function Suggestions() {
  const studio = useStudio();
  const { kernel } = studio;
  const topics = useLoaded(() => kernel.call("data_topics", {}), [kernel.latest("bindings").value]).value;
  if (!topics) return null;
  const { table, amount, category, time } = topics;
  const requests = [
    fill(text.suggestOverview, { table }),
    amount && category && fill(text.suggestBreakdown, { table, amount, category }),
    amount && time && fill(text.suggestTrend, { table, amount, time }),
    fill(text.suggestTable, { table }),
  ].flatMap((request) => request || []);
  return requests.slice(0, 3).map((request) => (
    <button key={request} type="button" class="suggestion" onClick={() => services.chat.compose(studio, request)}>
      {request}
    </button>
  ));
}
