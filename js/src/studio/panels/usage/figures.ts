import type { UsageTotal } from "../../../protocol/generated";
import { fill } from "../../shared";
import { dollars } from "../../ui/formats";
import { text } from "./text";

export const compact = (count: number) => new Intl.NumberFormat("en", { notation: "compact" }).format(count);

export const tokensOf = (used: { input_tokens: number; output_tokens: number }) =>
  used.input_tokens + used.output_tokens;

/** An unknown price is never shown as nothing. */
export function costOf({ requests, unpriced, known_cost }: UsageTotal): string {
  if (!unpriced) return dollars(known_cost);
  return unpriced === requests ? text.unknown : fill(text.andUnknown, { cost: dollars(known_cost) });
}
