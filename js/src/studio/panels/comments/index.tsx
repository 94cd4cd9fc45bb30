import { MessageSquarePlus, MessageSquareText, Send } from "lucide";
import { IconButton, lazy, register, type Studio, services, useStudio } from "../../shared";
import { text } from "./entry.text";

const List = lazy(() => import("./List.lazy"));
const Pins = lazy(() => import("./Pins.lazy"));

const unresolved = (studio: Studio) =>
  studio.kernel.latest("pending").value?.comments.filter(({ resolved }) => !resolved) ?? [];

async function send(studio: Studio, ids: string[] | null = null) {
  // Without a model, the chat is where one gets connected.
  if (!services.chat.state(studio).model.value?.connected || (await studio.act("send_comments", { ids })))
    studio.show("chat");
}

function Pin() {
  const studio = useStudio();
  const state = services.picker.state(studio);
  async function pin() {
    if (!(await state.delivered) || (await studio.act("comment", { text: state.typed.value })) === undefined) return;
    state.typed.value = "";
    state.editing.value = 0;
  }
  return <IconButton icon={MessageSquarePlus} label={text.pin} disabled={!state.typed.value.trim()} onClick={pin} />;
}

function Panel() {
  const studio = useStudio();
  return <List send={(ids) => send(studio, ids)} reveal={(place) => services.picker.reveal(studio, place)} />;
}

function Overlay() {
  const studio = useStudio();
  const { page, revision } = studio.view.value ?? {};
  const here = unresolved(studio).filter(({ file, lost }) => file === page?.path && !lost);
  return here.length && !revision ? (
    <Pins comments={here} boxes={services.picker.state(studio).marks.value.pins ?? []} />
  ) : null;
}

register({
  panels: [
    {
      id: "comments",
      side: "left",
      order: 44,
      more: true,
      icon: MessageSquareText,
      needs: "comments",
      title: () => text.comments,
      badge: (studio) => unresolved(studio).length,
      view: Panel,
    },
  ],
  slots: [
    { slot: "pick-actions", order: 15, view: Pin },
    { slot: "over-frame", order: 15, view: Overlay },
  ],
  commands: (studio) => [
    {
      title: text.send,
      icon: Send,
      needs: "send_comments",
      disabled: unresolved(studio).every(({ sent }) => sent),
      run: () => send(studio),
    },
  ],
});
