import { useEffect } from "preact/hooks";
import { services, useStudio } from "../../shared";

type Tokens = Record<string, string | undefined>;

const stacksOf = (tokens?: Tokens) => [tokens?.["--font-display"], tokens?.["--font-body"]].flatMap((s) => s ?? []);

/** Gives the page the fonts of the tokens that it is trying, and fetches those of the next step ahead. */
export function useTourFonts(tokens: Tokens, next?: Tokens): void {
  const studio = useStudio();
  const { frame } = studio;
  useEffect(() => {
    let current = true;
    for (const stack of new Set(stacksOf(tokens))) {
      void services.assets
        .wholeFont(studio, stack)
        .then((faces) => (current ? frame.call("tryFonts", faces) : undefined));
    }
    for (const stack of stacksOf(next)) void services.assets.wholeFont(studio, stack);
    return () => {
      current = false;
    };
  }, [stacksOf(tokens).join(), stacksOf(next).join(), frame.page.value]);
}
