import { useEffect } from "preact/hooks";
import type { Operations } from "../../protocol/kernel";
import { useStudio } from "../studio";

/** A number that changes whenever this stored state does, in any process. List it among `useLoaded`'s inputs. */
export function useStored(topic: Operations["follow"]["args"]["topic"]): number {
  const studio = useStudio();
  const { kernel } = studio;
  useEffect(() => {
    if (!studio.may("follow")) return;
    // It fails only without a kernel, which the panel's own load reports.
    const follow = (following: boolean) => void kernel.call("follow", { topic, following }).catch(() => undefined);
    follow(true);
    return () => follow(false);
  }, [topic]);
  return kernel.latest("stored").value?.changes[topic] ?? 0;
}
