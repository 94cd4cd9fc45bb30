import { useRoom, useStudio } from "../../shared";
import { Artboard } from "../../ui/Artboard";
import { text } from "./text";

const PHONE_WIDTH = 390;

/** The design in the app's shape. An upright app is compared with the phone layout. */
export function DesignPreview({ size }: { size: [number, number] }) {
  const view = useStudio().view.value;
  const { element, ...room } = useRoom();
  const ratio = size[0] / size[1];
  const width = ratio < 1 && view?.viewport === "desktop" ? PHONE_WIDTH : (view?.size[0] ?? PHONE_WIDTH);
  return (
    <div ref={element} class="app-room">
      <section class="app-design" aria-label={text.design}>
        {view?.grant && view.page && (
          <Artboard
            grant={view.grant}
            path={view.page.path}
            size={[width, width / ratio]}
            scale={Math.min(room.width, room.height * ratio) / width}
          />
        )}
      </section>
    </div>
  );
}
