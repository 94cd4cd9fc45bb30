import type { UsageReport } from "../../../protocol/generated";
import { fill } from "../../shared";
import { text } from "./text";

const WEEKS = 26;
const LEVELS = 4;
const DAY_MS = 86_400_000;

/** A column a week, from Monday. Days are the kernel's, and are counted in UTC so that none is skipped. */
export function Heatmap({ report: { calendar, today, streak, longest_streak } }: { report: UsageReport }) {
  const last = new Date(today);
  const count = (WEEKS - 1) * 7 + ((last.getUTCDay() + 6) % 7) + 1;
  const days = Array.from({ length: count }, (_, index) => {
    const date = new Date(last.getTime() - (count - 1 - index) * DAY_MS);
    const day = date.toISOString().slice(0, 10);
    return { date, day, tokens: calendar[day], week: Math.floor(index / 7) + 1 };
  });
  const most = Math.max(1, ...days.map(({ tokens = 0 }) => tokens));
  return (
    <div class="stack usage-calendar">
      <div class="heatmap" role="img" aria-label={fill(text.calendar, { count: WEEKS })}>
        {days
          .filter(({ date, week }) => date.getUTCDate() === 1 && week < WEEKS)
          .map(({ date, day, week }) => (
            <span key={day} class="muted" style={{ gridArea: `1 / ${week} / auto / span 2` }}>
              {date.toLocaleDateString(undefined, { month: "short", timeZone: "UTC" })}
            </span>
          ))}
        {days.map(({ day, tokens, week }, index) => (
          <i
            key={day}
            title={fill(text.dayTokens, { day, count: (tokens ?? 0).toLocaleString() })}
            data-level={tokens === undefined ? 0 : Math.max(1, Math.ceil((tokens / most) * LEVELS))}
            style={{ gridArea: `${(index % 7) + 2} / ${week}` }}
          />
        ))}
      </div>
      <p class="muted">{fill(text.streak, { current: streak, longest: longest_streak })}</p>
    </div>
  );
}
