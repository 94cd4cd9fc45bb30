export const dateAndTime = (time: number | string) =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** A share that is not zero, in per cent. */
export const percent = (share: number) => (share < 0.001 ? "<0.1" : (share * 100).toFixed(1));

export const dollars = (amount: number) =>
  `$${amount.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: amount < 1 ? 4 : 2 })}`;
