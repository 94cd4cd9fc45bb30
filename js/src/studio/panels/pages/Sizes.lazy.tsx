import "./stages.css";
import { useRoom, useStudio } from "../../shared";
import { Artboard } from "../../ui/Artboard";
import { StageFrame } from "../../ui/StageFrame";
import { text } from "./text";
import { SIZES } from "./viewports";

const GAP = 20;
const LABEL = 26;

/** One page at the three viewports, all at one scale. */
export default function Sizes() {
  const { grant, page } = useStudio().view.value ?? {};
  const { element, width, height } = useRoom();
  const names = Object.keys(SIZES) as (keyof typeof SIZES)[];
  const across = names.reduce((sum, name) => sum + SIZES[name][0], 0);
  const scale = Math.min(1, (width - 4 * GAP) / across, (height - 2 * GAP - LABEL) / SIZES.tablet[1]);
  return (
    <StageFrame title={`${text.allSizes} · ${page?.name ?? ""}`}>
      <div ref={element} class="sizes-room">
        <div style={{ gap: `${GAP}px` }}>
          {grant &&
            page &&
            scale > 0 &&
            names.map((name) => (
              <div key={name}>
                <p class="artboard-name clip">{`${text[name]} ${SIZES[name][0]}`}</p>
                <Artboard grant={grant} path={page.path} size={SIZES[name]} scale={scale} />
              </div>
            ))}
        </div>
      </div>
    </StageFrame>
  );
}
